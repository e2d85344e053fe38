/* floor OUTPUT INPUT...: the least that any compiler must do. It reads the files and writes one. */
#include <fcntl.h>
#include <unistd.h>

enum { MODULE_BYTES = 2048 };

int main(int argc, char **argv)
{
    static char bytes[1 << 16];
    for (int i = 2; i < argc; i++) {
        int input = open(argv[i], O_RDONLY);
        if (input < 0)
            return 1;
        while (read(input, bytes, sizeof bytes) > 0)
            continue;
        close(input);
    }
    int output = open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0644);
    return write(output, bytes, MODULE_BYTES) != MODULE_BYTES || close(output);
}
