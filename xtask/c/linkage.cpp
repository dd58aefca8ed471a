// Makes a compiler write as many kinds of section, symbol and relocation as it will.

#define LDS __attribute__((address_space(3), loader_uninitialized))
#define KERNEL extern "C" __attribute__((amdgpu_kernel, visibility("protected")))

struct Shape {
    virtual int area() const { return 0; }
};

template <int N> struct Square : Shape {
    int area() const override { return N * N; }
};

struct Counter {
    int count;
    Counter();
};

extern int elsewhere(const char *text);
extern __attribute__((visibility("default"))) int replaceable;
__attribute__((weak)) int weak_number = 3;
static LDS int shared[64];
static int zeros[100];
const char *const names[] = {"one", "two\t\"2\"", "größer"};
const double weights[] = {0.1, -2.5, 1e300};
Counter counter;

Counter::Counter() : count(elsewhere("start")) {}

__attribute__((noinline)) int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
extern "C" int target(int n) { return n + weak_number; }
extern "C" int other_name(int n) __attribute__((alias("target")));

KERNEL void measure(int *out, int n) {
    Square<2> small;
    Square<9> large;
    Shape *volatile shape = n ? (Shape *)&small : &large;
    shared[n] = zeros[n]++ + shape->area();
    asm volatile("s_nop %0 ; a comment" ::"n"(2));
    *out = shared[*out] + elsewhere(names[n]) + fibonacci(n) + other_name(replaceable) + weights[n];
}
