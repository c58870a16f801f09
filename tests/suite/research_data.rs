//! The files of researchers, data frames and trading platforms, and the containers that they come in.

use crate::support::{Desk, items, noise, number, project};
use std::io::Write;

/// Each symbol, with its first scored day and the gross of holding 1,000 of it.
#[track_caller]
fn held(desk: &Desk, input: &str) -> Vec<String> {
    let study = desk.json(&format!("run {input} --long always --stake 1000 --permutations 19"));
    let line = |result: &serde_json::Value| {
        format!("{} {} {:.2}", result["symbol"], result["data"]["first"], number(&result["pnl"]["gross"]))
            .replace('"', "")
    };
    items(&study["results"]).iter().map(line).collect()
}

fn samples() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/samples/inputs", ".").copy("tests/samples/writers", ".");
    desk
}

#[test]
fn each_kind_of_file_gives_its_right_gross() {
    let desk = samples();
    for (input, gross) in [
        ("factor.csv", "10.00"),
        ("small_split_already_in.csv", "0.00"),
        ("small_split_already_in.csv --close-has neither", "100.00"),
        ("dividends_not_in_close.csv", "1.04"),
        ("dividends_not_in_close.csv --close-has both", "-39.00"),
        ("percent_cells.xlsx --returns percent", "30.20"),
        ("percent_cells.xlsx --returns fraction", "30.20"),
        ("formulas_never_computed.xlsx --column Close", "140.00"),
        ("volume_first.csv", "30.00"),
        ("unnamed_index.parquet", "140.00"),
        ("days_since_1970.parquet", "140.00"),
        ("half_hour_zone.parquet", "140.00"),
        ("period_index.parquet", "140.00"),
        ("int96_tokyo.parquet --tz Asia/Tokyo", "140.00"),
        ("stray_cell.xlsx", "140.00"),
        ("compustat.csv", "20.00"),
        ("returns.csv --returns percent", "-1000.00"),
        ("zone_names.csv", "20.00"),
        ("fastparquet_zone.parquet", "40.00"),
        ("struct.parquet", "40.00"),
        ("1904_and_hidden.xlsx", "40.00"),
        ("times.ods", "40.00"),
    ] {
        let found = held(&desk, input);
        assert!(found.len() == 1 && found[0].ends_with(&format!(" 2024-03-04 {gross}")), "{input}: {found:?}");
    }
    assert_eq!(held(&desk, "zone_letters.csv"), ["zone_letters 2024-03-28 20.00"]);
    assert_eq!(held(&desk, "total_row.csv"), ["AAA 2024-03-04 10.00", "BBB 2024-03-04 20.00"]);
    assert_eq!(desk.result("run returns.csv --returns percent --long always")["scored"]["days"], 3);
    assert_eq!(desk.result("inspect clocks_go_back.csv --tz America/New_York")["data"]["days"], 3);
    assert_has!(desk.ends(1, "inspect formulas_never_computed.xlsx").1, "`Adj Close` is empty", "never computed");
    assert_has!(
        desk.ends(0, "inspect small_split_already_in.csv").0,
        "the splits are already in the closes, as the prices show"
    );
    let spread = "run noisy_points.csv --long always --stake 1000 --spread-column spread --spread-unit points";
    assert_near!(desk.result(spread)["pnl"]["costs"], 0.18, 0.005);
}

#[test]
fn crsp_goes_by_the_permanent_number_and_its_own_returns() {
    let desk = samples();
    for flags in ["", "--column PRC"] {
        assert_eq!(held(&desk, &format!("crsp.csv {flags}")), ["10001 2024-03-04 155.00", "10002 2024-03-06 -50.00"]);
    }
    assert_eq!(held(&desk, "crsp.csv --returns fraction"), ["10001 2024-03-05 155.00", "10002 2024-03-07 -50.00"]);
    // The move into the day with a letter is not known, so one trade gains 10%, and another 10% and then -30%.
    desk.write(
        "p.csv",
        "PERMNO,date,PRC,RET,DLRET\n1,20240304,10,C,\n1,20240305,11,0.1,\n1,20240306,5,C,\n1,20240307,5.5,0.1,-0.3\n",
    );
    assert_eq!(held(&desk, "p.csv"), ["1 2024-03-04 -130.00"]);
    assert_has!(desk.run("--long always")["warnings"], "1 day voided");
}

#[test]
fn a_factor_multiplies_or_divides_or_is_in_already_as_the_prices_show() {
    for (close, factor) in [("10.1", "10"), ("10.1", "0.1"), ("101", "10")] {
        let desk = Desk::with(format!("date,close,adj_factor\n2024-03-04,100,1\n2024-03-05,{close},{factor}\n"));
        assert_eq!(held(&desk, "p.csv"), ["p 2024-03-04 10.00"]);
    }
}

#[test]
fn many_symbols_in_parquet_and_in_its_folders() {
    let desk = samples();
    let folder = |name: &str| format!("'{}'", project("tests/samples/writers").join(name).display());
    for input in ["concat.parquet".into(), "binary_symbols.parquet".into(), folder("by_symbol"), folder("by_year")] {
        assert_eq!(held(&desk, &input), ["^A 2024-03-04 40.00", "B 2024-03-04 40.00"], "{input}");
    }
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn archives_read_as_the_files_in_them() {
    let (desk, text) = (Desk::new(), "date,close\n2024-03-04,100\n2024-03-05,101\n");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    desk.write("all/a.csv.gz", &gzip).write("all/b.csv.zst", zstd::encode_all(text.as_bytes(), 1).unwrap());
    desk.write("all/c.zip", zip(&[("x.csv", text), ("__MACOSX/._x.csv", "")]))
        .write("all/more.zip", zip(&[("d.csv", text), ("e.csv", text)]));
    assert_eq!(held(&desk, "all"), ["a", "b", "c", "d", "e"].map(|name| format!("{name} 2024-03-04 10.00")));
    assert_has!(desk.write("cut.gz", &gzip[..gzip.len() - 5]).ends(1, "inspect cut.gz").1, "cut.gz", "pack it again");
    // Forty-one frames of 100 MB each.
    desk.write(
        "bomb.zst",
        zstd::encode_all(std::io::Read::take(std::io::repeat(b'1'), 100_000_000), 1).unwrap().repeat(41),
    );
    assert_has!(desk.ends(1, "inspect bomb.zst").1, "limit of 4 GB");
}

#[test]
fn one_of_several_tables_is_chosen_whether_commas_or_spaces_part_it() {
    let text = "Made up.\n\n Value Weighted -- Monthly\n,A,B\n202401, 1.00, 2.00\n202402, 1.00,-2.00\n\n Value Weighted -- Annual\n,A,B\n  2023, 10.00, 5.00\n  2024,-10.00, 5.00\n\nCopyright\n";
    for text in [text.to_owned(), text.replace(',', "  ")] {
        let desk = Desk::with(text);
        assert_eq!(held(&desk, "p.csv --returns percent"), ["A 2024-01-31 20.10", "B 2024-01-31 -0.40"]);
        assert_has!(desk.result("inspect p.csv --returns percent")["warnings"], "has 2 tables", "--sheet");
        for sheet in ["2", "annual"] {
            assert_eq!(
                held(&desk, &format!("p.csv --returns percent --sheet {sheet}")),
                ["A 2023-12-31 -10.00", "B 2023-12-31 102.50"]
            );
        }
        assert_has!(
            desk.ends(1, "inspect p.csv --sheet weighted").1,
            "exactly one table",
            "2 Value Weighted -- Annual"
        );
    }
}

#[test]
fn a_century_of_large_returns_does_not_overflow() {
    let desk = Desk::with(
        crate::markets::weekdays().take(26_000).fold("date,r\n".to_owned(), |text, date| text + &format!("{date},5\n")),
    );
    assert_eq!(desk.run("--returns percent --long mon --spread 0")["pnl"]["gross"], "2600000");
}

#[test]
fn a_number_is_a_date_only_if_nothing_better_is_and_it_is_in_order() {
    let rows = |row: fn(usize) -> String| (0..10).map(row).collect::<String>();
    let desk = Desk::with(format!(
        "size,when,close\n{}",
        rows(|at| format!("{},2024-03-{:02},5\n", 1_700_000_000 + at * 86_400, at + 4))
    ));
    assert_eq!(desk.result("inspect p.csv")["data"]["first"], "2024-03-04");
    desk.write(
        "p.csv",
        format!("size,close\n{}", rows(|at| format!("{},5\n", 1_700_000_000 + at % 2 * 9_000_000 + at))),
    );
    assert_has!(desk.ends(1, "inspect p.csv").1, "no column of dates");
    // Stata's 23439 is Monday, 4 March 2024.
    desk.write("p.csv", format!("date,close\n{}", rows(|at| format!("{},5\n", 23_439 + at / 5 * 7 + at % 5))));
    assert_has!(desk.ends(1, "inspect p.csv").1, "dates look shifted");
    assert_eq!(desk.result("inspect p.csv --date-format days-since-1960")["data"]["first"], "2024-03-04");
    assert_has!(
        desk.write("p.csv", "date,close\n19788,5\n19789,5\n").ends(0, "inspect p.csv --date-format days-since-1970").0,
        "2024-03-06"
    );
}

#[test]
fn a_metatrader_day_ends_at_the_servers_midnight() {
    let rows = (4..=8)
        .flat_map(|day| (0..24).map(move |hour| format!("2024.03.{day:02},{hour:02}:00,1,200,1,{}\n", 100 + hour)));
    let desk = Desk::with(rows.collect::<String>());
    for flags in
        ["", "--tz America/New_York --day-ends 17:00", "--file-tz metatrader --tz America/Chicago --day-ends 16:00"]
    {
        let data = desk.result(&format!("inspect p.csv {flags}"))["data"].take();
        assert_eq!(
            (&data["days"], &data["first_close"], &data["last"]),
            (&5.into(), &"123".into(), &"2024-03-08".into()),
            "{flags}"
        );
    }
}

#[test]
fn letters_that_two_zones_share_follow_the_markets_own() {
    let desk = Desk::with("date,close\n2024-03-04 15:00 CST,1\n2024-03-05 15:00 CST,2\n");
    for (zone, first) in [("Asia/Shanghai", "2024-03-04"), ("Asia/Tokyo", "2024-03-05")] {
        assert_eq!(desk.result(&format!("inspect p.csv --tz {zone}"))["data"]["first"], first);
    }
}

#[test]
fn what_is_past_a_limit_is_refused_and_the_list_goes_on() {
    let desk = Desk::with(noise(1, 100));
    let family = format!("(dom={{1..16}} or tdoy={{1..250}} or tdoy={{1..250}}) and ({})", ["mon"; 300].join(" or "));
    assert_has!(desk.ends(2, &format!("scan p.csv --rule '{family}'")).1, "10,000,000 terms");
    let (output, errors) = desk.write("long.csv", "1\n".repeat(100_000_001)).ends(1, "inspect long.csv p.csv");
    assert!(errors.contains("100 million rows") && output.contains("101 days"), "{errors}");
}
