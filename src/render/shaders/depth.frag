// A cut-out casts no shadow where its alpha is below the cutoff, which is 0 for all else.
uniform float cutoff;
uniform float baseAlpha;
uniform sampler2D colorMap;

in vec2 uv;
in vec4 tint;
in float overCut;

void main() {
    if (overCut > 0.0 || cutoff > 0.0 && baseAlpha * tint.a * texture(colorMap, uv).a < cutoff) {
        discard;
    }
}
