// Draws a bond's line in one flat colour.

flat in vec3 lineColor;

out vec4 color;

void main() {
    color = vec4(lineColor, 1.0);
}
