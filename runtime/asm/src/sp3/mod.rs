use crate::*; pub(crate) fn assemble(_:&Assembler,_:&str)->Result<Assembly,Vec<Diagnostic>>{Err(vec![])}
