in float overCut;

void main() {
    if (overCut > 0.0) {
        discard;
    }
}
