float Amount <string label = "Amount";> = 2;
cbuffer Settings : register(b0) { float Time; bool On; float2x2 Turn; };
texture Picture;
sampler Source : register(s0) = sampler_state { Texture = <Picture>; };
struct Pixel { float4 position : VPOS; float2 uv : TEXCOORD0; float4 tint : COLOR; };
void Shade(Pixel pixel, out float4 colour : COLOR) {
    [unroll] for (int i = 0; i < 2; i++) { float sum; Amount += sum; }
    colour = tex2D(Source, mul(Turn, pixel.uv)) * pixel.tint * Amount;
}
technique Only { pass { PixelShader = compile ps_2_0 Shade(); } }
