//! What a gang needs to know of a behaviour, to do its work for many waves at once.

/// What a branch tests, with the answer that takes it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Always,
    Scc(bool),
    AnyVcc(bool),
    AnyExec(bool),
}

/// The one or two bytes that a small access moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub(crate) bytes: u32,
    pub(crate) is_signed: bool,
    /// The half of the register that it uses, unless it uses the whole.
    pub(crate) half: Option<u32>,
}

impl Element {
    pub(crate) const U8: Self = Self::whole(1, false);
    pub(crate) const I8: Self = Self::whole(1, true);
    pub(crate) const U16: Self = Self::whole(2, false);
    pub(crate) const I16: Self = Self::whole(2, true);

    const fn whole(bytes: u32, is_signed: bool) -> Self {
        Self {
            bytes,
            is_signed,
            half: None,
        }
    }

    pub(crate) const fn in_half(self, half: u32) -> Self {
        Self {
            half: Some(half),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    /// It uses the registers that it names, and may use EXEC, VCC, SCC, M0 and FLAT_SCRATCH.
    Other,
    /// It may use any scalar register.
    AnyScalars,
    /// It may go anywhere, and may use any scalar register.
    AnyScalarsAndJump,
    /// It may go anywhere.
    Jump,
    /// It needs the wave whole, or the scheduler.
    Disbands,
    Branch(Condition),
    End,
    Barrier,
    Signal,
    Wait,
    /// It gives its source as it is.
    Copy,
    /// As an atomic, it leaves the same value in whatever order the lanes come.
    Commutes,
    ReadLane,
    ReadFirstLane,
    WriteLane,
    ScalarLoad,
    LoadWords,
    StoreWords,
    /// It moves two elements of LDS, whose offsets count so many elements each.
    TwoElements(u32),
    LoadSmall(Element),
    StoreSmall(Element),
}
