#include <stdio.h>

int main(void) {
    int count, total = 0;
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        int value;
        scanf("%d", &value);
        total += value
    }
    printf("mean=%.2f\n", (double)total / count);
    return 0;
}
