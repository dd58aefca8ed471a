// A kernel that needs a relocation, with just what a host needs to register it.
struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

__attribute__((device)) int answer = 42;
__attribute__((device)) int *volatile place = &answer;

extern "C" __attribute__((global)) void store(int *out) { *out = *place; }
