//! A value for each word of some memory, which takes room only where it is used.

const PAGE: usize = 256;

pub(super) struct Pages<T>(Vec<Option<Box<[T; PAGE]>>>);

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Default> Pages<T> {
    /// The values from that of the word `index` to the end of its page.
    #[inline]
    pub(super) fn rest_of_page(&mut self, index: usize) -> &mut [T] {
        if self.0.len() <= index / PAGE {
            self.0.resize_with(index / PAGE + 1, || None);
        }
        let new = || Box::new(std::array::from_fn(|_| T::default()));
        &mut self.0[index / PAGE].get_or_insert_with(new)[index % PAGE..]
    }

    #[inline]
    pub(super) fn at(&mut self, index: usize) -> &mut T {
        &mut self.rest_of_page(index)[0]
    }

    /// Visits the values of `count` words from `first` on, each with its place among those.
    #[inline]
    pub(super) fn for_each(
        &mut self,
        first: usize,
        count: usize,
        mut visit: impl FnMut(usize, &mut T),
    ) {
        let mut done = 0;
        while done < count {
            for value in self
                .rest_of_page(first + done)
                .iter_mut()
                .take(count - done)
            {
                visit(done, value);
                done += 1;
            }
        }
    }
}
