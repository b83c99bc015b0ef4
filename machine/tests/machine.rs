//! Locations and range sets, against plain models.

use std::collections::BTreeSet;

use tapesmith_machine::{Address, PAGE_SIZE, RangeSet, Target};

#[test]
fn each_byte_has_one_location_and_one_plainest_address() {
    for target in Target::ALL {
        let model = target.model();
        for location in 0..model.location_count() {
            assert_eq!(
                model.locate(model.address_of(location).unwrap()),
                location,
                "{target}"
            );
        }
        assert_eq!(model.address_of(model.location_count()), None);
    }
}

#[test]
fn the_128k_has_banks_5_2_and_0_in_view() {
    let model = Target::Zx128.model();
    let plainest = |bank| model.plainest(Address::in_bank(0xC001, bank));
    assert_eq!(
        [5, 2, 0].map(plainest),
        [0x4001, 0x8001, 0xC001].map(Address::plain)
    );
    assert_eq!(plainest(7), Address::in_bank(0xC001, 7));
    assert_eq!(model.location_count(), 9 * PAGE_SIZE);
    assert_eq!(model.contended_locations().size(), 4 * PAGE_SIZE);
}

#[test]
fn a_machine_runs_what_needs_no_more_than_it_has() {
    assert!(Target::Zx128.can_run(Target::Zx48) && Target::Pentagon.can_run(Target::Zx128));
    assert!(!Target::Zx48.can_run(Target::Zx128) && !Target::Oric.can_run(Target::Zx48));
}

#[test]
fn range_sets_agree_with_sets_of_numbers() {
    // Every pair of ranges within 0..6, less every other range.
    let ranges: Vec<_> = (0..6)
        .flat_map(|start| (0..6).map(move |end| start..end))
        .collect();
    for (a, b) in ranges
        .iter()
        .flat_map(|a| ranges.iter().map(move |b| (a, b)))
    {
        let set: RangeSet = [a.clone(), b.clone()].into_iter().collect();
        let numbers: BTreeSet<u32> = a.clone().chain(b.clone()).collect();
        for cut in &ranges {
            let (inside, outside): (Vec<u32>, Vec<u32>) =
                numbers.iter().partition(|at| cut.contains(at));
            for (part, expected) in [
                (set.within(cut.clone()), inside),
                (set.without([cut.clone()]), outside),
            ] {
                assert_eq!(
                    part.ranges().iter().cloned().flatten().collect::<Vec<_>>(),
                    expected
                );
                assert!(
                    part.ranges()
                        .windows(2)
                        .all(|pair| pair[0].end < pair[1].start)
                );
            }
        }
    }
}
