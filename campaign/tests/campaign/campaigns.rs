//! Campaigns find what is wrong, file it once, and survive being split or stopped.

use crate::wrong::{self, Passes, Rewrite, campaign, commute, forget_sign};
use irref_campaign::fuzzer::{Artifact, Fuzzer};
use irref_campaign::generate::{Features, Repertoire};
use irref_campaign::*;
use irref_ir::{BinaryOp, CastOp, Flags, FloatPredicate, Op};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use tempfile::tempdir;

const BUT_INTEGERS: Features = Repertoire::INTEGERS.features.complement();

fn run(campaign: &Campaign) -> Progress {
    campaign.run(&AtomicBool::new(false), &|_| ()).unwrap()
}

fn findings(out: &Path) -> Vec<PathBuf> {
    Shelf::Findings.folders(out).unwrap()
}

fn ids(out: &Path) -> BTreeSet<String> {
    findings(out).iter().map(|folder| folder.file_name().unwrap().to_str().unwrap().into()).collect()
}

fn signless(programs: u64, out: &Path) -> Campaign {
    campaign(&[("signless", forget_sign)], BUT_INTEGERS, programs, out)
}

#[test]
fn each_wrong_optimizer_is_caught_and_its_finding_is_small() {
    let wrongs: [(&str, Rewrite); 6] = [
        ("a wrong value", forget_sign),
        ("new poison", |it| {
            if let Op::Binary { op: BinaryOp::Add, flags, .. } = &mut it.op {
                *flags |= Flags::NSW;
            }
            true
        }),
        ("a lost freeze", |it| {
            if let Op::Freeze { value } = &it.op
                && value.ty.is_int()
            {
                it.op = Op::Cast {
                    op: CastOp::BitCast,
                    flags: Flags::empty(),
                    value: value.clone(),
                    to: value.ty.clone(),
                };
            }
            true
        }),
        ("a wrong store", |it| {
            if let Op::Store { value, .. } = &mut it.op {
                *value = irref_ir::Operand::constant(value.ty.clone(), irref_ir::Constant::zero(&value.ty));
            }
            true
        }),
        ("a forgotten NaN", |it| {
            if let Op::FCmp { predicate: predicate @ FloatPredicate::Olt, .. } = &mut it.op {
                *predicate = FloatPredicate::Ult;
            }
            true
        }),
        ("a wrong lane", |it| {
            if let Op::ShuffleVector { lhs, rhs, .. } = &mut it.op {
                std::mem::swap(lhs, rhs);
            }
            true
        }),
    ];
    for wrong in wrongs {
        let out = tempdir().unwrap();
        let campaign = Campaign { first: true, ..campaign(&[wrong], Features::empty(), 20_000, out.path()) };
        run(&campaign);
        let [folder] = &findings(out.path())[..] else { panic!("{} was not caught once", wrong.0) };
        let replay = Court::new(&campaign.aim.toolchain).replay(folder, &wrong::options()).unwrap();
        assert_eq!(replay.outcome.ruling.name(), "fails", "{}", wrong.0);
        assert!(reduce::size(&replay.case.source) <= 5, "{}", replay.case.source);

        let mended =
            Toolchain { optimizer: Some(std::sync::Arc::new(Passes(Vec::new()))), ..Toolchain::default() };
        assert!(Court::new(&mended).replay(folder, &wrong::options()).unwrap().outcome.ruling.holds());
    }
}

#[test]
fn a_right_optimizer_gives_no_finding() {
    let out = tempdir().unwrap();
    let progress = run(&campaign(&[("commute", commute)], Features::empty(), 1500, out.path()));
    assert_eq!((progress.tally.programs, &progress.tally.causes), (1500, &Default::default()));
    assert!((300..1400).contains(&progress.tally.changed));
    assert!(progress.tally.vacuous < 100);
}

#[test]
fn the_guilty_pass_is_named() {
    let source =
        irref_ir::parse("define i8 @f(i8 %x) {\n %a = add i8 %x, 1\n %r = ashr i8 %a, 1\n ret i8 %r\n}")
            .unwrap();
    let passes = Passes(vec![("first", commute), ("second", forget_sign), ("third", commute)]);
    let blame = blame(&passes, &source, "f", None, &wrong::options()).unwrap().unwrap();
    assert_eq!(blame.pass, "second");
    assert!(blame.before.to_string().contains("ashr") && blame.after.to_string().contains("lshr"));
}

#[test]
fn a_crash_is_filed_apart_and_the_campaign_goes_on() {
    let out = tempdir().unwrap();
    let progress = run(&campaign(&[("crash", |it| it.op.opcode() != "udiv")], BUT_INTEGERS, 800, out.path()));
    assert_eq!(progress.tally.programs, 800);
    assert!(progress.tally.verdicts["compiler-error"] < progress.tally.verdicts["proved"]);
    let [folder] = &Shelf::Crashes.folders(out.path()).unwrap()[..] else { panic!("one cause was expected") };
    let source = fs::read_to_string(folder.join("src.ll")).unwrap();
    assert!(source.contains("udiv") && reduce::size(&irref_ir::parse(&source).unwrap()) == 2, "{source}");
    assert!(findings(out.path()).is_empty());
}

#[test]
fn threads_shards_and_interruptions_change_nothing() {
    const PROGRAMS: u64 = 768;
    let [whole, threaded, stopped, first, second, merged] = [(); 6].map(|()| tempdir().unwrap());
    let expected = run(&signless(PROGRAMS, whole.path())).tally;
    assert!(!expected.causes.is_empty());
    let assert_same = |tally: &Tally, out: &Path| {
        assert_eq!((tally.programs, tally.changed), (expected.programs, expected.changed));
        assert_eq!((&tally.instructions, ids(out)), (&expected.instructions, ids(whole.path())));
    };

    let jobs = 3.try_into().unwrap();
    assert_same(&run(&Campaign { jobs, ..signless(PROGRAMS, threaded.path()) }).tally, threaded.path());

    let (stop, campaign) = (AtomicBool::new(false), signless(PROGRAMS, stopped.path()));
    let part = campaign.run(&stop, &|news| stop.store(matches!(news, News::Progress(_)), Ordering::Relaxed));
    assert!((1..PROGRAMS).contains(&part.unwrap().tally.programs));
    assert_same(&run(&campaign).tally, stopped.path());

    for (shard, out) in [("1/2", &first), ("2/2", &second)] {
        run(&Campaign { shard: shard.parse().unwrap(), ..signless(PROGRAMS / 2, out.path()) });
        merge(merged.path(), out.path()).unwrap();
        assert_eq!(merge(merged.path(), out.path()).unwrap(), 0);
    }
    let mut sum = Tally::default();
    Progress::all(merged.path()).unwrap().iter().for_each(|run| sum.add(&run.tally));
    assert_same(&sum, merged.path());
}

#[test]
fn known_causes_are_set_aside() {
    let (old, new) = (tempdir().unwrap(), tempdir().unwrap());
    run(&signless(200, old.path()));
    let progress = run(&Campaign { known: causes_in(old.path()).unwrap(), ..signless(200, new.path()) });
    assert!(progress.tally.known > 0 && progress.tally.causes.is_empty() && findings(new.path()).is_empty());
}

#[test]
fn the_users_files_are_varied_and_the_useless_counted() {
    let (folder, out) = (tempdir().unwrap(), tempdir().unwrap());
    let seed = "\u{feff}define i8 @f0(i8 %x) {\r\n\t%r = lshr i8 %x, 3\r\n\tret i8 %r\r\n}";
    for (name, text) in [("a seed.ll", seed), ("broken.ll", "define"), ("empty.ll", ""), ("notes.txt", "")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let corpus = Corpus::open(folder.path()).unwrap();
    assert_eq!((corpus.files(), corpus.functions(), corpus.passed_over), (1, 1, 2));
    let mut campaign = Campaign { first: true, ..signless(400, out.path()) };
    campaign.aim.corpus = Some(corpus);
    run(&campaign);
    assert_eq!(findings(out.path()).len(), 1);
    assert!(matches!(Corpus::open(out.path().join("runs").as_path()), Err(Error::NothingToMutate { .. })));
}

#[test]
fn an_artifact_leads_back_to_its_program() {
    let (artifacts, out) = (tempdir().unwrap(), tempdir().unwrap());
    let aim = signless(0, out.path()).aim;
    let mut fuzzer = Fuzzer::new(&aim, BTreeSet::new()).unwrap();
    let mut inputs = (0..200).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..2000).map(|_| random.u8(..)).collect::<Vec<u8>>()
    });
    let (finding, bytes) =
        inputs.find_map(|bytes| Some((fuzzer.try_bytes(&bytes).unwrap()?, bytes))).unwrap();
    fuzzer.keep(&bytes, &finding, artifacts.path()).unwrap();
    let path = artifacts.path().join("crash-1");
    fs::write(&path, &bytes).unwrap();
    let folder = Artifact::open(&path).unwrap().finding.unwrap();
    assert!(
        Court::new(&aim.toolchain).replay(&folder, &wrong::options()).unwrap().outcome.ruling.is_failure()
    );
    fs::write(&path, &bytes[1..]).unwrap();
    assert!(Artifact::open(&path).unwrap().finding.is_none());
}

#[test]
fn names_stay_text_in_the_report() {
    let out = tempdir().unwrap();
    let name = "<script>alert(1)</script>";
    let source =
        irref_ir::parse(&format!("define i8 @\"{name}\"(i8 %x) {{\n %r = ashr i8 %x, 1\n ret i8 %r\n}}"))
            .unwrap();
    let toolchain = signless(0, out.path()).aim.toolchain;
    let case =
        Case { source, function: name.into(), recipe: Recipe::passes(name), options: wrong::options() };
    let outcome = Court::new(&toolchain).try_case(&case).unwrap();
    Finding::new(case, outcome.target.as_deref(), outcome.ruling)
        .unwrap()
        .save(out.path(), &toolchain)
        .unwrap();
    let page = fs::read_to_string(html::write(out.path()).unwrap()).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
}

#[test]
fn a_record_from_a_later_release_is_refused() {
    let error = Record::from_ron("(format: 999, novelty: true)").unwrap_err();
    assert!(error.contains("format is 999"), "{error}");
}
