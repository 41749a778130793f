#include <stdio.h>

int main(void) {
    int top = 2000, bottom = 1000;
    double out = bottom / (top + bottom) * 9;
    printf("sensor: %.1f V\n", out);
    return 0;
}
