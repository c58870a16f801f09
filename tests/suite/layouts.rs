//! Tables that are laid out in other ways, and typed formats. Expected figures are the differences of the files' closes.

use crate::support::{Desk, items, number, project};
use fairodds::{
    polars::{df, prelude::*},
    study::{self, Input, Settings},
};

const ONE_UNIT: &str = "--units 1 --spread 0 --permutations 19";

/// A sample's path, in quotes.
pub fn sample(name: &str) -> String {
    format!("'{}'", project("tests/samples").join(name).display())
}

/// Each symbol with its gross. The rule is `--long always` unless the flags have one.
#[track_caller]
pub fn grosses(desk: &Desk, input: &str, flags: &str) -> Vec<(String, f64)> {
    let rule = if flags.contains("--long") { "" } else { "--long always" };
    let study = desk.json(&format!("run {input} {ONE_UNIT} {rule} {flags}"));
    let gross =
        |result: &serde_json::Value| (result["symbol"].as_str().unwrap().into(), number(&result["pnl"]["gross"]));
    items(&study["results"]).iter().map(gross).collect()
}

#[track_caller]
fn gross(contents: &str, flags: &str) -> f64 {
    let found = grosses(&Desk::with(contents), "p.csv", flags);
    assert_eq!(found.len(), 1, "{found:?}");
    found[0].1
}

#[test]
fn each_layout_gives_its_right_gross() {
    for (file, flags, symbol, gross) in [
        ("cases/settle.csv", "", "settle", 4.0),
        ("cases/settle.csv", "--column Close", "settle", 6.0),
        ("cases/delisted.csv", "", "10001", -30.0),
        ("cases/renamed.csv", "", "AAAA", 4.0),
        ("cases/numbered_stocks.csv", "--symbols 2", "2", 8.0),
        ("cases/two_series.csv", "--where SERIES=EQ", "AAA", 4.0),
        ("cases/two_series.csv", "--symbol-column SERIES --symbols eq", "EQ", 4.0),
        ("cases/one_file_a_day", "--symbols AAA", "AAA", 4.0),
        ("cases/parts", "", "parts", 4.0),
        ("cases/notes_under_header.csv", "", "notes_under_header", 4.0),
        ("cases/trades.csv", "", "trades", 4.0),
        ("cases/year_dot_month.csv", "--long oct", "year_dot_month", 1.5),
        ("cases/year_dot_month.csv", "--long oct --date-format %Y.%m", "year_dot_month", 1.5),
        ("cases/taiwan_years.csv", "--long tue --date-format minguo", "taiwan_years", 1.0),
        ("cases/bars.feather", "", "bars", 4.0),
        ("cases/bars.json", "", "bars", 4.0),
        ("cases/spliced.csv", "--futures", "spliced", 0.5),
        ("cases/spliced.csv", "", "spliced", 0.5),
        ("cases/expiry_column.csv", "--futures", "CL", 0.5),
        ("cases/spaced_names", "--futures", "CL", 0.5),
        ("types/unsigned.parquet", "", "unsigned", 160e6),
        ("types/half.parquet", "", "half", 4.0),
        ("types/single.parquet", "", "single", 0.4),
        ("types/decimal.parquet", "", "decimal", 4.0),
        ("types/decimal256.parquet", "", "decimal256", 4.0),
        ("types/zstd.feather", "", "zstd", 4.0),
        ("types/stream.arrows", "", "stream", 4.0),
        ("types/categories.arrow", "", "A", 4.0),
        ("types/lines.jsonl", "", "lines", 4.0),
        ("types/pyarrow_parts", "", "pyarrow_parts", 4.0),
        ("types/polars_parts", "", "polars_parts", 4.0),
        ("types/duckdb_csv", "--symbols B", "B", 8.0),
        ("types/zipped.zip", "--symbols B", "B", 8.0),
    ] {
        assert_eq!(grosses(&Desk::new(), &sample(file), flags), [(symbol.into(), gross)], "{file} {flags}");
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    let desk = Desk::new();
    let refusal = |input: &str| desk.ends(1, &format!("inspect {input}")).1;
    assert_has!(refusal(&sample("cases/two_series.csv")), "lines 2 and 3", "--where SERIES=EQ");
    assert_has!(refusal(&(sample("cases/two_series.csv") + " --where SERIES=BE")), "`SERIES` has EQ, N2");
    assert_has!(refusal(&sample("types/null_key")), "__HIVE_DEFAULT_PARTITION__", "row 1: `symbol` is empty");
    let mut tar = vec![0; 1_024];
    tar[257..262].copy_from_slice(b"ustar");
    for (contents, name) in [
        (&b"\xfd7zXZ\0\0"[..], "xz archives"),
        (b"BZh91AY&SY", "bzip2"),
        (&zstd::encode_all(&tar[..], 1).unwrap(), "tar archives"),
        (br#"{"close":{"2024-03-04":50}}"#, "orient=\"records\""),
        (b"ARROW1\0\0 and no more", "not a readable Arrow file"),
        ("[".repeat(100_000).as_bytes(), "nested over"),
    ] {
        desk.write("p", contents);
        assert_has!(refusal("p"), name);
    }
}

#[test]
fn a_fault_in_a_folder_of_days_names_its_own_file() {
    let desk = Desk::new();
    desk.copy("tests/samples/cases/one_file_a_day", "days").write("days/cm09Mar2024bhav.csv", "");
    let header = "SYMBOL,SERIES,CLOSE,TIMESTAMP\n";
    desk.write("days/cm11Mar2024bhav.csv", format!("{header}AAA,EQ,55,11-Mar-2024\nBBB,EQ,x,11-Mar-2024\n"));
    assert_eq!(grosses(&desk, "days", "--symbols AAA"), [("AAA".into(), 5.0)]);
    assert_has!(desk.ends(1, "inspect days --symbols BBB").1, "days/cm11Mar2024bhav.csv, line 3: `x`");
    desk.write("days/cm12Mar2024bhav.csv", "<html>Not found</html>");
    assert_has!(desk.ends(1, "inspect days").1, "cm12Mar2024bhav.csv: its columns differ");
}

#[test]
fn files_that_are_numbered_like_tickers_stay_apart() {
    let desk = Desk::new();
    desk.write("list/000001.csv", "date,close\n2024-03-04,1\n2024-03-05,2\n");
    desk.write("list/000002.csv", "date,close\n2024-03-06,5\n2024-03-07,7\n");
    assert_eq!(grosses(&desk, "list", ""), [("000001".into(), 1.0), ("000002".into(), 2.0)]);
}

#[test]
fn a_delisting_return_on_a_row_without_a_price() {
    let rows = "1,2024-03-04,100,0\n1,2024-03-05,110,0.1\n";
    // Half of 110 is lost, and then all of it.
    assert_eq!(gross(&format!("PERMNO,DlyCalDt,DlyClose,DlyRet\n{rows}1,2024-03-06,,-0.5\n"), ""), -45.0);
    assert_eq!(gross(&format!("PERMNO,DlyCalDt,DlyPrc,DlyRet\n{rows}1,2024-03-06,0,-1\n"), ""), -100.0);
}

#[test]
fn contracts_by_their_vendors_names() {
    for (first, second, root) in
        [("K (May 24)", "M (Jun 24)", "p"), ("SR3K4", "SR3M4", "SR3"), ("NG MAY24", "NG JUN24", "NG")]
    {
        let rows = crate::markets::weekdays().skip_while(|date| date.to_string().as_str() < "2024-03-25").take(15);
        let rows =
            rows.zip(0..).map(|(date, day)| format!("{date},{first},{}\n{date},{second},{}\n", 50 + day, 70 + day));
        let desk = Desk::with("Trade Date,Futures,Settle\n".to_owned() + &rows.collect::<String>());
        assert_eq!(grosses(&desk, "p.csv", "--futures"), [(root.into(), 14.0)], "{first}");
    }
    // December's trades until March.
    let desk = Desk::with("date,contract,close\n2025-03-17,SR3Z4,95\n2025-03-17,SR3M5,96\n2025-03-18,SR3M5,97\n");
    assert_eq!(grosses(&desk, "p.csv", "--futures"), [("SR3".into(), 1.0)]);
}

#[test]
fn a_spliced_series_pays_for_its_roll() {
    let flags = "--long always --units 1 --spread 0 --commission 1/order --permutations 19";
    let result = Desk::new().result(&format!("run {} {flags}", sample("cases/spliced.csv")));
    assert_eq!((&result["pnl"]["costs"], &result["scored"]["days"]), (&"4".into(), &38.into()));
}

#[test]
fn stamps_that_count_from_1970_can_be_on_a_servers_clock() {
    // These are 22:00 and 23:00 on Monday, 4 March 2024, and midnight and 01:00 after.
    let text = "time,close\n1709589600,1\n1709593200,2\n1709596800,3\n1709600400,4\n";
    let flags = "--tz America/New_York --day-ends 17:00";
    let first_close = |more: &str| Desk::with(text).result(&format!("inspect p.csv {flags} {more}"))["data"].take();
    assert_eq!(first_close("")["first"], "2024-03-05");
    assert_eq!(first_close("--file-tz metatrader")["first_close"], "2");
}

#[test]
fn pst_is_manilas_time_in_manila() {
    let desk = Desk::with("date,close\n2024-03-04 15:00 PST,1\n2024-03-05 15:00 PST,2\n");
    assert_eq!(desk.result("inspect p.csv --tz Asia/Manila")["data"]["first"], "2024-03-04");
}

/// Over two megabytes, with each symbol's close rising by 1 from its first day to its last.
fn large(dates: &str, line: impl Fn(usize, String) -> String) -> String {
    let days: Vec<_> = crate::markets::weekdays().take(8).collect();
    let row = |at: usize| format!("{},S{},{}.5\n", days[at / 15_000].format(dates), at % 15_000, 100 + at / 105_000);
    (0..120_000).fold("date,symbol,close\n".to_owned(), |text, at| text + &line(at, row(at)))
}

#[test]
fn a_large_file_reads_as_a_small_one_does() {
    let with_comment = |at, row| if at == 100_000 { format!("# checked\n{row}") } else { row };
    // Only the last day, the 13th, shows that the day comes first.
    let desk = Desk::with(large("%d/%m/%Y", with_comment) + "\nSource: a vendor\n");
    let result = desk.result("inspect p.csv --symbols S7");
    assert_eq!((&result["data"]["first"], &result["data"]["last_close"]), (&"1999-01-04".into(), &"101.5".into()));
    assert_has!(result["reading"]["skipped"], "1 line of footer: 120004", "repeated header: 100002");

    desk.write("p.csv", large("%Y-%m-%d", |at, row| if at == 105_007 { row.replace("101.5", "x") } else { row }));
    assert_has!(desk.ends(1, "inspect p.csv --symbols S7").1, "line 105009: `x`");
    assert_eq!(grosses(&desk, "p.csv", "--symbols S8"), [("S8".into(), 1.0)]);
}

#[test]
fn an_adjusted_close_that_starts_late_in_a_large_file_is_used() {
    let text = large("%Y-%m-%d", |_, row| row.replace('\n', ",\n")).replacen("close", "close,adj close", 1);
    let desk = Desk::with(text + "1999-01-04,A,100,50\n1999-01-05,A,100,55\n");
    assert_eq!(grosses(&desk, "p.csv", "--symbols A"), [("A".into(), 10.0)]);
}

#[test]
fn the_rust_api_takes_a_frame_and_gives_frames() {
    let days = Series::new("date".into(), [19_786, 19_787, 19_788]).cast(&DataType::Date).unwrap();
    let mut prices = df!("close" => [100.1, 100.3, 100.6]).unwrap();
    prices.with_column(days.into()).unwrap();
    let settings = Settings::new().with("long", "wed").unwrap().with("units", 1).unwrap().with("spread", 0).unwrap();
    let study = study::run(&[Input::frame("=A", &prices).unwrap()], &settings).unwrap();

    let trades = study.frame("trades", None).unwrap();
    // As floats, 100.6 less 100.3 is not 0.3.
    assert_eq!(trades.column("net").unwrap().decimal().unwrap().physical().get(0), Some(300_000_000_000));
    assert_eq!(trades.column("exit_date").unwrap().get(0).unwrap(), AnyValue::Date(19_788));
    assert_eq!(study.frame("symbols", None).unwrap().column("symbol").unwrap().str().unwrap().get(0), Some("=A"));
    assert_has!(study.frame("fills", None).unwrap_err(), "no table `fills`");
}
