// Draws the shadow map. Neither what is clipped nor the holes of a cut-out cast a shadow.

// A cut-out has holes where its alpha is below this. It is 0 for all other materials.
uniform float alphaCutoff;
uniform float baseAlpha;
uniform sampler2D colorMap;

in vec2 uv;
in vec4 tint;
in float clipDistance;

void main() {
    if (clipDistance > 0.0 || (alphaCutoff > 0.0 && baseAlpha * tint.a * texture(colorMap, uv).a < alphaCutoff)) {
        discard;
    }
}
