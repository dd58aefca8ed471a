// Calls of printf, as OpenCL and as HIP, with the one function of the device library that they need.
#ifdef __HIP__
#define KERNEL extern "C" __attribute__((global))
#define DEVICE extern "C" __attribute__((device, used))
#define GLOBAL
#define CONSTANT __attribute__((address_space(4)))
DEVICE int printf(const char *, ...);
#else
#define KERNEL kernel
#define DEVICE
#define GLOBAL global
#define CONSTANT constant
#endif

// The buffer starts with how many bytes its records take, and with its own size.
DEVICE GLOBAL char *__printf_alloc(unsigned bytes) {
    CONSTANT unsigned long *hidden = (CONSTANT unsigned long *)__builtin_amdgcn_implicitarg_ptr();
    GLOBAL unsigned *buffer = (GLOBAL unsigned *)hidden[9];
    return (GLOBAL char *)buffer + 8 + __atomic_fetch_add(buffer, bytes, __ATOMIC_RELAXED);
}

KERNEL void greet(float x) {
    int own = __builtin_amdgcn_workitem_id_x();
    printf("%d: %5.2f %s %c %lx\n", -own, x, "a longer text", 'A' + own, 1ul << 40);
}
