use wavetrap::typed::v;

fn main() {
    let index = 3;
    v![index];
}
