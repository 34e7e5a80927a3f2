//! A transaction lands whole or not at all, even if its process is killed.

use tempfile::TempDir;

use super::*;
use crate::disk::undo_interrupted_save;

/// The files of a save that spans two folders. The save deletes the second, and creates the last.
const FILES: [&str; 4] = ["a/library", "a/surplus", "b/scenario", "b/new"];
const BEFORE: [Option<&str>; 4] = [Some("old"), Some("old"), Some("old"), None];
const AFTER: [Option<&str>; 4] = [Some("new"), None, Some("new"), Some("new")];

fn prepared() -> (TempDir, Transaction) {
    let root = tempfile::tempdir().unwrap();
    let mut transaction = Transaction::default();
    for ((name, before), after) in FILES.into_iter().zip(BEFORE).zip(AFTER) {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if let Some(text) = before {
            fs::write(&path, text).unwrap();
        }
        let found = fingerprint_of_file(&path);
        transaction.require_unchanged(&path, move |path| fingerprint_of_file(path) == found);
        match after {
            Some(text) => transaction.write(&path, text.into()),
            None => transaction.delete(&path),
        }
    }
    (root, transaction)
}

#[track_caller]
fn assert_holds(root: &TempDir, expected: [Option<&str>; 4]) {
    let found = FILES.map(|name| fs::read_to_string(root.path().join(name)).ok());
    assert_eq!(found, expected.map(|text| text.map(str::to_owned)));
    let count = |folder| fs::read_dir(root.path().join(folder)).unwrap().count();
    assert_eq!(count("a") + count("b"), expected.iter().flatten().count(), "litter");
}

/// Dropping the journals releases their locks and leaves their files, as a kill does.
fn killed_after(transaction: &mut Transaction, renames: usize) -> Vec<(PathBuf, Journal)> {
    let mut journals = Vec::new();
    transaction.lock_folders(&mut journals).unwrap();
    for step in &transaction.stage_all(&mut journals).unwrap()[..renames] {
        step.take().unwrap();
    }
    journals
}

#[test]
fn a_commit_changes_every_file_and_leaves_nothing_else() {
    let (root, transaction) = prepared();
    transaction.commit().unwrap();
    assert_holds(&root, AFTER);
}

#[test]
fn a_kill_after_any_rename_is_undone_whichever_folder_is_read_first() {
    for renames in 0..=FILES.len() {
        for reads in [&["a/library"][..], &["b/scenario", "a/library"]] {
            let (root, mut transaction) = prepared();
            drop(killed_after(&mut transaction, renames));
            for name in reads {
                undo_interrupted_save(&root.path().join(name));
            }
            assert_holds(&root, BEFORE);
        }
    }
}

#[test]
fn a_kill_after_the_save_is_final_keeps_it() {
    for reads in [["a/library", "b/scenario"], ["b/scenario", "a/library"]] {
        let (root, mut transaction) = prepared();
        let mut journals = killed_after(&mut transaction, FILES.len());
        let (_, primary) = &mut journals[0];
        primary.mark_final().unwrap();
        drop(journals);
        for name in reads {
            undo_interrupted_save(&root.path().join(name));
        }
        assert_holds(&root, AFTER);
    }
}

#[test]
fn what_the_user_has_typed_since_a_kill_is_not_undone() {
    let (root, mut transaction) = prepared();
    drop(killed_after(&mut transaction, 3));
    fs::write(root.path().join("a/library"), "mine").unwrap();
    undo_interrupted_save(&root.path().join("a/library"));
    assert_holds(&root, [Some("mine"), Some("old"), Some("old"), None]);
}

#[test]
fn a_file_that_has_changed_or_appeared_meanwhile_refuses_the_whole_commit() {
    for index in [2, 3] {
        let (root, transaction) = prepared();
        fs::write(root.path().join(FILES[index]), "mine").unwrap();
        let error = transaction.commit().unwrap_err();
        assert!(error.path().ends_with(FILES[index]) && error.cause().contains("changed"));
        let mut expected = BEFORE;
        expected[index] = Some("mine");
        assert_holds(&root, expected);
    }
}

#[test]
fn updates_at_once_all_count_and_of_replacements_at_once_just_one_lands() {
    const WRITERS: usize = 8;
    let root = tempfile::tempdir().unwrap();
    let tally = root.path().join("tally");
    let shared = root.path().join("shared");
    let work = |number: usize| {
        let mut update = Transaction::default();
        update.update(&tally, |path| Ok([fs::read(path).unwrap_or_default(), vec![b'|']].concat()));
        update.commit().unwrap();
        let mut replacement = Transaction::default();
        replacement.require_unchanged(&shared, |path| !path.exists());
        replacement.write(&shared, number.to_string().into());
        if replacement.commit().is_ok() { Some(number) } else { None }
    };
    let landed: Vec<usize> = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..WRITERS).map(|number| scope.spawn(move || work(number))));
        threads.into_iter().filter_map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(fs::read(&tally).unwrap().len(), WRITERS);
    assert_eq!(landed, [fs::read_to_string(&shared).unwrap().parse::<usize>().unwrap()]);
}
