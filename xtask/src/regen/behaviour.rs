use super::Page;

pub(super) fn pages() -> anyhow::Result<Vec<Page>> {
    Ok(Vec::new())
}
