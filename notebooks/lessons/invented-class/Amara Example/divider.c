#include <stdio.h>

int main(void) {
    int top = 2000, bottom = 1000;
    double out = 9.0 * bottom / (top + bottom);
    printf("sensor: %.1f V\n", out);
    return 0;
}
