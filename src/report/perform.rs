//! A request carried through to its report, as the command line and Python both do it.

use super::{AnyStudy, folder::check_folder};
use crate::{
    Result,
    study::{
        batch::{self, Context},
        models,
        options::Command,
        request::Request,
        store::Store,
    },
};

/// Does the study, and writes its report into the context's folder unless it is not wanted.
pub fn perform(request: &Request, context: Context) -> Result<AnyStudy> {
    let folder = context.folder.filter(|_| !request.settings.given("no-report"));
    folder.map(check_folder).transpose()?;
    let study = match request.command {
        Command::Score => AnyStudy::Score(models::score(request)?),
        Command::Scan => AnyStudy::Scan(batch::study(request, context)?),
        _ => AnyStudy::Run(batch::study(request, context)?),
    };
    if let Some(folder) = folder.filter(|_| study.has_results()) {
        request.on_threads(0, || study.save(folder, None, context.progress))?;
    }
    Ok(study)
}

/// Clears a list's saved progress, unless there are failed symbols to resume with.
pub fn tidy(study: &AnyStudy, folder: &std::path::Path) {
    if study.failed().is_empty() {
        // Progress that is left behind does no harm.
        let _ = std::fs::remove_dir_all(folder.join(Store::FOLDER));
    }
}
