Texture2D picture;
SamplerState smoothly;

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    return float4(picture.Sample(smoothly, uv).r, position.y / 200, 0.5 + 20 * ddy(uv.y), 1);
}
