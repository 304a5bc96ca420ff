Shader "Seed" {
    Properties {
        [NoScaleOffset] _MainTex ("Picture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, .5, -0, 1)
        [Toggle(GLOW)] _Glow ("Glow", Float) = 1
        [KeywordEnum(Off, On)] _Mode ("Mode", Int) = 1
    }
    CGINCLUDE
    #include "UnityCG.cginc"
    sampler2D _MainTex; float4 _MainTex_ST, _MainTex_TexelSize; fixed4 _Color;
    ENDCG
    SubShader {
        Blend SrcAlpha OneMinusSrcAlpha
        Pass { Tags { "LightMode" = "ShadowCaster" } ColorMask 0 }
        Pass {
            HLSLPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma shader_feature GLOW
            #pragma multi_compile _MODE_OFF _MODE_ON
            fixed4 frag(v2f_img i) : SV_Target { return tex2D(_MainTex, TRANSFORM_TEX(i.uv, _MainTex)) * _Color; }
            ENDHLSL
        }
    }
    Fallback Off
}
