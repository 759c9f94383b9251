/* Preloaded into a process, this makes it see a Raspberry Pi with a reed matrix, three buttons and LEDs.
 *
 * Paths of the Pi's devices and settings lead into the folder $STANDIN_ROOT, and the ioctls of gpiochip and
 * spidev are answered here. The test sees and sets the hardware through the file `wires` in that folder.
 * It needs no rights, and changes nothing outside that folder.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/gpio.h>
#include <linux/spi/spidev.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define BIT(n) (1u << (n))
#define FAIL(code) (errno = (code), -1)

enum { DATA = 2, CLOCK = 3, LATCH = 4, OK_BUTTON = 14, MOSI = 10 };
enum { HEADER_PINS = 28, GPIO_MAJOR = 254, MAX_FILES = 1024 };
static const int COLUMNS[16] = {5, 6, 12, 13, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27};

/* The same layout as Wires in __init__.py. */
static volatile struct wires {
    uint16_t closed_reeds[16];
    uint32_t grounded_pins, button_reads, kernel_pins, gpio_ioctls, data_races;
    uint32_t spi_fails, cut_frames;
    uint32_t hold_frames, frames_begun, frames, spi_hz, length;
    uint8_t sent[4096];
} *wires;

static struct file {
    enum { OTHER, HEADER_CHIP, OTHER_CHIP, LINES, SPI } kind;
    unsigned count, pins[HEADER_PINS];
} files[MAX_FILES];

static const char *root;
static uint32_t claimed, outputs, pulled_up, levels;
static uint16_t shifted = 0x5a3c, rows = 0x5a3c;
static bool mosi_is_gpio;
static int64_t queue_empty_at;

static int64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000ll + now.tv_nsec / 1000;
}

__attribute__((constructor)) static void power_on(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/wires", root = getenv("STANDIN_ROOT"));
    int fd = REAL(open)(path, O_RDWR);
    wires = mmap(NULL, sizeof *wires, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    REAL(close)(fd);
}

/* The circuit. The exported functions also serve the stand-ins in modules/. */

void standin_write_pins(uint32_t pins, uint32_t high) {
    uint32_t changed = (levels ^ high) & pins, rising = changed & high;
    if (rising & BIT(CLOCK) && changed & BIT(DATA)) wires->data_races++;
    /* On edges that come together, a 74HC595 latches what it held before the shift. */
    if (rising & BIT(LATCH)) rows = shifted;
    if (rising & BIT(CLOCK)) shifted = shifted << 1 | (levels >> DATA & 1);
    levels ^= changed;
}

uint32_t standin_read_pins(uint32_t with_pull_up) {
    wires->button_reads += with_pull_up == BIT(OK_BUTTON);
    uint32_t high = with_pull_up & ~wires->grounded_pins;
    for (int row = 0; row < 16; row++)
        for (int column = 0; column < 16 && !(rows & BIT(row)); column++)
            if (wires->closed_reeds[row] & BIT(column)) high &= ~BIT(COLUMNS[column]);
    return high;
}

void standin_send(const void *bytes, uint32_t length, uint32_t spi_hz) {
    wires->frames_begun++;
    while (wires->hold_frames) usleep(1000);
    memcpy((void *)wires->sent, bytes, length);
    wires->length = length, wires->spi_hz = spi_hz, wires->frames++;
    /* A Pi 5's write, which has no SPI rate, returns while the end of the frame is still queued. */
    if (!spi_hz) queue_empty_at = microseconds() + 640;
}

/* Paths. */

static bool starts(const char *path, const char *prefix) { return !strncmp(path, prefix, strlen(prefix)); }

static const char *on_the_pi(const char *path) {
    static const char *const own[] = {
        "/dev/gpio",     "/dev/spidev",   "/dev/pio",          "/dev/mem",     "/dev/vcio",
        "/dev/serial0",  "/dev/ttyAMA",   "/boot/",            "/sys/bus/i2c", "/sys/bus/w1",
        "/proc/cpuinfo", "/proc/modules", "/proc/device-tree", "/run/lumiboard-needs-reboot",
        NULL};
    static __thread char moved[PATH_MAX];
    bool is_own = !strcmp(path, "/dev");
    for (const char *const *prefix = own; *prefix; prefix++) is_own |= starts(path, *prefix);
    if (!is_own || !root) return path;
    snprintf(moved, sizeof moved, "%s%s", root, path);
    return moved;
}

/* A device with mode 0 stands for one that belongs to another group, even when the test runs as root. */
static bool is_forbidden(const char *path) {
    struct stat64 status;
    return on_the_pi(path) != path && !REAL(stat64)(on_the_pi(path), &status) && !(status.st_mode & 0777);
}

static void read_label(int fd, char label[GPIO_MAX_NAME_SIZE]) {
    memset(label, 0, GPIO_MAX_NAME_SIZE);
    if (pread(fd, label, GPIO_MAX_NAME_SIZE - 1, 0) < 0) abort();
}

int open(const char *path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    int fd = is_forbidden(path) ? FAIL(EACCES) : REAL(open)(on_the_pi(path), flags, va_arg(more, int));
    va_end(more);
    if (fd < 0 || fd >= MAX_FILES) return fd;
    files[fd].kind = starts(path, "/dev/spidev") ? SPI : OTHER;
    if (starts(path, "/dev/gpiochip")) {
        char label[GPIO_MAX_NAME_SIZE];
        read_label(fd, label);
        files[fd].kind = starts(label, "pinctrl-") ? HEADER_CHIP : OTHER_CHIP;
    }
    /* rpi_ws281x gives GPIO10 back to SPI through these registers. */
    if (starts(path, "/dev/gpiomem")) mosi_is_gpio = false;
    return fd;
}
int open64(const char *, int, ...) __attribute__((alias("open")));

int close(int fd) {
    if (fd >= 0 && fd < MAX_FILES) {
        for (unsigned i = 0; files[fd].kind == LINES && i < files[fd].count; i++) {
            claimed &= ~BIT(files[fd].pins[i]);
            wires->cut_frames += files[fd].pins[i] == MOSI && microseconds() < queue_empty_at;
        }
        files[fd].kind = OTHER;
    }
    return REAL(close)(fd);
}

FILE *fopen(const char *path, const char *mode) { return REAL(fopen)(on_the_pi(path), mode); }
DIR *opendir(const char *path) { return REAL(opendir)(on_the_pi(path)); }
ssize_t readlink(const char *path, char *to, size_t size) { return REAL(readlink)(on_the_pi(path), to, size); }
int access(const char *path, int how) { return is_forbidden(path) ? FAIL(EACCES) : REAL(access)(on_the_pi(path), how); }

/* gpiod only opens a character device that sysfs lists as a GPIO chip. */
static int status_of(const char *path, void *to, int flags) {
    struct stat64 *status = to;
    int result = fstatat64(AT_FDCWD, on_the_pi(path), status, flags);
    if (!result && starts(path, "/dev/gpiochip") && S_ISREG(status->st_mode))
        status->st_mode = S_IFCHR | 0660, status->st_rdev = makedev(GPIO_MAJOR, 0);
    return result;
}
int stat64(const char *path, struct stat64 *to) { return status_of(path, to, 0); }
int lstat64(const char *path, struct stat64 *to) { return status_of(path, to, AT_SYMLINK_NOFOLLOW); }
int stat(const char *path, struct stat *to) { return status_of(path, to, 0); }
int lstat(const char *path, struct stat *to) { return status_of(path, to, AT_SYMLINK_NOFOLLOW); }
int __xstat(int, const char *path, struct stat *to) { return stat(path, to); }
int __lxstat(int, const char *path, struct stat *to) { return lstat(path, to); }

char *realpath(const char *path, char *to) {
    const char *known = starts(path, "/sys/dev/char/254:0/") ? "/sys/bus/gpio" : NULL;
    if (starts(path, "/dev/gpiochip")) known = path;
    if (known) return to ? strcpy(to, known) : strdup(known);
    return REAL(realpath)(path, to);
}

/* The devices. */

static uint32_t pins_of(const struct file *lines, uint64_t bits) {
    uint32_t pins = 0;
    for (unsigned i = 0; i < lines->count; i++) pins |= (bits >> i & 1) << lines->pins[i];
    return pins;
}

static void configure(const struct file *lines, const struct gpio_v2_line_config *config) {
    uint32_t pins = pins_of(lines, ~0ull), high = 0;
    for (unsigned i = 0; i < config->num_attrs; i++)
        if (config->attrs[i].attr.id == GPIO_V2_LINE_ATTR_ID_OUTPUT_VALUES)
            high = pins_of(lines, config->attrs[i].attr.values & config->attrs[i].mask);
    outputs = (outputs & ~pins) | (config->flags & GPIO_V2_LINE_FLAG_OUTPUT ? pins : 0);
    pulled_up = (pulled_up & ~pins) | (config->flags & GPIO_V2_LINE_FLAG_BIAS_PULL_UP ? pins : 0);
    standin_write_pins(pins & outputs, high);
}

static int claim(struct gpio_v2_line_request *request) {
    struct file lines = {.kind = LINES, .count = request->num_lines};
    for (unsigned i = 0; i < lines.count; i++)
        if (i >= HEADER_PINS || (lines.pins[i] = request->offsets[i]) >= HEADER_PINS) return FAIL(EINVAL);
    uint32_t pins = pins_of(&lines, ~0ull);
    if (pins & (claimed | wires->kernel_pins)) return FAIL(EBUSY);
    claimed |= pins;
    mosi_is_gpio |= pins >> MOSI & 1;
    configure(&lines, &request->config);
    files[request->fd = REAL(open)("/dev/null", O_RDWR | O_CLOEXEC)] = lines;
    return 0;
}

static int chip_ioctl(int fd, uint32_t request, void *argument) {
    if (request == GPIO_GET_CHIPINFO_IOCTL) {
        struct gpiochip_info *info = argument;
        *info = (struct gpiochip_info){.name = "gpiochip", .lines = 54};
        read_label(fd, info->label);
        return 0;
    }
    if (request == GPIO_V2_GET_LINEINFO_IOCTL) {
        struct gpio_v2_line_info *info = argument;
        uint32_t pin = info->offset < HEADER_PINS ? BIT(info->offset) : 0;
        info->flags = (pin & outputs ? GPIO_V2_LINE_FLAG_OUTPUT : GPIO_V2_LINE_FLAG_INPUT) |
                      (pin & pulled_up ? GPIO_V2_LINE_FLAG_BIAS_PULL_UP : 0) |
                      (pin & (claimed | wires->kernel_pins) ? GPIO_V2_LINE_FLAG_USED : 0);
        return 0;
    }
    if (request != GPIO_V2_GET_LINE_IOCTL) return FAIL(EINVAL);
    return files[fd].kind == HEADER_CHIP ? claim(argument) : FAIL(EBUSY);
}

static int lines_ioctl(const struct file *lines, uint32_t request, void *argument) {
    struct gpio_v2_line_values *values = argument;
    if (request == GPIO_V2_LINE_SET_CONFIG_IOCTL) {
        configure(lines, argument);
    } else if (request == GPIO_V2_LINE_SET_VALUES_IOCTL) {
        if (pins_of(lines, values->mask) & ~outputs) return FAIL(EPERM);
        standin_write_pins(pins_of(lines, values->mask), pins_of(lines, values->bits));
    } else if (request == GPIO_V2_LINE_GET_VALUES_IOCTL) {
        uint32_t high = (standin_read_pins(pulled_up & pins_of(lines, ~0ull)) & ~outputs) | (levels & outputs);
        values->bits = 0;
        for (unsigned i = 0; i < lines->count; i++) values->bits |= (high >> lines->pins[i] & 1) << i;
        values->bits &= values->mask;
    } else {
        return FAIL(EINVAL);
    }
    return 0;
}

static int spi_ioctl(uint32_t request, void *argument) {
    static uint32_t hz = 125000000;
    if (request == SPI_IOC_WR_MAX_SPEED_HZ) hz = *(uint32_t *)argument;
    if (request != SPI_IOC_MESSAGE(1)) return 0;
    const struct spi_ioc_transfer *transfer = argument;
    if (wires->spi_fails) return FAIL(EIO);
    if (transfer->len > sizeof wires->sent) return FAIL(EMSGSIZE);
    if (!mosi_is_gpio) standin_send((void *)transfer->tx_buf, transfer->len, transfer->speed_hz ?: hz);
    return transfer->len;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list more;
    va_start(more, request);
    void *argument = va_arg(more, void *);
    va_end(more);
    if (fd < 0 || fd >= MAX_FILES || files[fd].kind == OTHER) return REAL(ioctl)(fd, request, argument);
    if (files[fd].kind == SPI) return spi_ioctl(request, argument);
    wires->gpio_ioctls++;
    return files[fd].kind == LINES ? lines_ioctl(&files[fd], request, argument) : chip_ioctl(fd, request, argument);
}
