//! Files as vendors and people save them.

use crate::support::{Desk, items, project};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use std::{io::Write, process::Stdio};

const CLEAN: [&str; 3] = ["2020-01-13 1234.5", "2020-01-14 1240.25", "2020-01-15 999"];

#[track_caller]
fn days(contents: impl AsRef<[u8]>, flags: &str) -> Vec<String> {
    let desk = Desk::with(contents);
    desk.ends(0, &format!("inspect p.csv --export e.csv {flags}"));
    desk.column("e.csv", "date")
        .iter()
        .zip(desk.column("e.csv", "close"))
        .map(|(date, close)| format!("{date} {close}"))
        .collect()
}

#[test]
fn untidy_files_read_as_the_clean_one() {
    for text in [
        "\u{feff}Date,Close\r\n2020-01-15,999\r\n2020-01-14,1240.25\r\n2020-01-13,1234.5\r\n",
        "date,close\r2020-01-14,1240.25\r2020-01-13,1234.5\r2020-01-15,999",
        "My prices\nSource: a vendor, 2020\n\n  DATE , Close/Last \n01/13/2020,\"$1,234.50\"\n\n01/14/2020,\"$1,240.25\"\n01/15/2020,$999\n\nCopyright 2020\n",
        "Datum;Schlusskurs\n13.01.2020;1.234,50\n14.01.2020;1.240,25\n15.01.2020;999,00\n",
        "Date\tOpen\tClose\nJan 15, 2020\t1\t999\nJan 14, 2020\t0.28 Dividend\nJan 14, 2020\t1\t1,240.25\nJan 13, 2020\t1\t1,234.50\n",
        "2020.01.13,00:00,1230,1250,990,1234.5,7\n2020.01.14,00:00,1230,1250,990,1240.25,7\n2020.01.15,00:00,1230,1250,990,999,7\n",
        "<TICKER>,<DATE>,<TIME>,<CLOSE>\nX,20200113,000000,1234.5\nX,20200114,000000,1240.25\nX,20200115,000000,999\n",
        "DATE,SERIES\n2020-01-10,.\n2020-01-13,1234.5\n2020-01-14,1240.25\n2020-01-15,999\n2020-01-16,ND\n2020-01-17,null\n",
        "time,close\n1578873600,1234.5\n1578960000000,1240.25\n1579046400000000,999\n",
        "日期,收盘\n2020年1月13日,1234.5\n2020年1月14日,1240.25\n2020年1月15日,999\n",
        ",date,close\n0,13-JAN-2020,1234.5\n1,14-JAN-2020,1240.25\n2,14-JAN-2020,1240.25\n3,15-JAN-2020,999\n",
        "Price,Close,Open\nTicker,X,X\nDate,,\n2020-01-13,1234.5,1\n2020-01-14,1240.25,1\n2020-01-15,999,1\n",
        "date,1. open,4. close\n2020-01-13,1,1234.5\n2020-01-14,1,1240.25\n2020-01-15,1,999\n",
        "Price,Close,Open\nTicker,LOW,LOW\nDate,,\n2020-01-13,1234.5,1\n2020-01-14,1240.25,1\n2020-01-15,999,1\n",
        "date,X,__index_level_0__\n2020-01-13,1234.5,7\n2020-01-14,1240.25,8\n2020-01-15,999,9\n",
        "0,1\n1578873600000,1234.5\n1578960000000,1240.25\n1579046400000,999\n",
        "date,close\n,USD\n1/13/20,1234.5\n1/14/20,1240.25\ndate,close\n1/15/20,9.99e2\n",
        "Date,Open,High,Low,Close,Volume\n2020-01-13,999,1250,990,1234.5,7\n2020-01-14,999,1250,990,1240.25\n2020-01-15,999,1250,990,999,7\n",
    ] {
        assert_eq!(days(text, ""), CLEAN, "{text}");
    }
}

#[test]
fn encodings() {
    let text = "日期,收盘\n2020-01-13,1234.5\n2020-01-14,1240.25\n2020-01-15,999\n";
    assert_eq!(
        days(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), ""),
        CLEAN
    );
    let gbk = encoding_rs::GBK.encode(text).0;
    assert_eq!(days(&gbk, "--encoding gbk"), CLEAN);
    assert_has!(Desk::with(&gbk).ends(1, "inspect p.csv").1, "line 1", "--encoding");
}

#[test]
fn workbooks_and_parquet() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Prices").unwrap();
    sheet.write(0, 0, "X Index").unwrap().write_row(1, 0, ["Date", "PX_LAST"]).unwrap();
    for (day, close) in [(13, 1234.5), (14, 1240.25), (15, 999.0)] {
        let (row, date) = (u32::from(day) - 11, ExcelDateTime::from_ymd(2020, 1, day).unwrap());
        sheet
            .write_with_format(row, 0, &date, &Format::new().set_num_format("dd/mm/yy"))
            .unwrap()
            .write(row, 1, close)
            .unwrap();
    }
    assert_eq!(days(book.save_to_buffer().unwrap(), ""), CLEAN);
    book.add_worksheet().write(0, 0, "Notes").unwrap();
    assert_has!(Desk::with(book.save_to_buffer().unwrap()).ends(1, "inspect p.csv").1, "--sheet", "Prices");
    assert_eq!(days(book.save_to_buffer().unwrap(), "--sheet prices"), CLEAN);

    for name in ["dates", "zoned"] {
        let parquet = std::fs::read(project(&format!("tests/samples/{name}.parquet"))).unwrap();
        assert_eq!(days(&parquet, ""), CLEAN);
        assert_has!(Desk::with(&parquet[..parquet.len() / 2]).ends(1, "inspect p.csv").1, "Parquet");
    }
}

#[test]
fn standard_input() {
    let desk = Desk::new();
    let mut child = desk.command("inspect -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"date,close\n2020-01-13,5\n2020-01-14,6\n").unwrap();
    assert_has!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(), "2 days", "5 to 6");
}

#[test]
fn rows_wider_than_a_header_of_fields_and_tickers_are_refused() {
    let desk = Desk::with("Price,Close,Open\nTicker,A,A\n2020-01-13,1,2,3\n2020-01-14,2,3,4\n");
    assert_has!(desk.ends(1, "inspect p.csv").1, "line 3", "4 cells where the table has 3 columns");
}

#[test]
fn long_wide_and_two_header_tables_give_the_same_symbols() {
    for text in [
        "symbol,date,close\nA,2020-01-13,1\nB,2020-01-14,20\nA,2020-01-14,2\n",
        "date,A,B\n2020-01-13,1,\n2020-01-14,2,20\n",
        "date,A,B,LOW,Value\n2020-01-13,1,,5,5\n2020-01-14,2,20,5,5\n",
        "Index,A.Close,A.Volume,B.Close\n2020-01-13,1,5,\n2020-01-14,2,5,20\n",
        "Date,Close_A,Close_B,Adj Close_A,Open_B\n2020-01-13,1,,1,\n2020-01-14,2,20,2,5\n",
        "\"('Close', 'A')\",\"('Close', 'B')\",\"('Volume', 'A')\",Date\n1,,5,2020-01-13\n2,20,5,2020-01-14\n",
        "Price,Close,Close,Volume,Volume\nTicker,A,B,A,B\nDate,,,,\n2020-01-13,1,,5,\n2020-01-14,2,20,5,5\n",
    ] {
        let desk = Desk::with(text);
        let study = desk.json("inspect p.csv");
        let read = |at: usize| {
            format!(
                "{} {} {}",
                study["results"][at]["symbol"],
                study["results"][at]["data"]["days"],
                study["results"][at]["data"]["last_close"]
            )
        };
        assert_eq!([read(0), read(1)], ["\"A\" 2 \"2\"", "\"B\" 1 \"20\""], "{text}");
        assert_eq!(items(&desk.json("inspect p.csv --symbols b")["results"]).len(), 1);
    }
}

#[test]
fn a_file_of_returns_is_compounded() {
    let desk = Desk::with("date,r\n2020-01-13,1\n2020-01-14,10\n2020-01-15,-50\n");
    // 10,000 x 1.01 x 1.1 x 0.5 is 5,555.
    assert_eq!(desk.run("--long always --returns percent --spread 0")["pnl"]["gross"], "-4445");
}

#[test]
fn a_timestamp_keeps_its_own_date_in_any_zone() {
    let desk = Desk::with("date,close\n2020-01-13 00:00:00+08:00,1\n2020-01-14 00:00:00+08:00,2\n");
    for zone in ["America/Los_Angeles", "Pacific/Kiritimati"] {
        let output = desk.command("run p.csv --long tue --json --no-report").env("TZ", zone).output().unwrap();
        assert_has!(String::from_utf8(output.stdout).unwrap(), r#""last":"2020-01-14""#, r#""long":{"up":1,"#);
    }
}

#[test]
fn intraday_prices_fold_across_daylight_saving() {
    // 17:00 in New York is 22:00 UTC until 8 March 2020, and 21:00 UTC after.
    let ticks = "time,close\n2020-03-05T21:30:00Z,1\n2020-03-05T22:30:00Z,2\n2020-03-06T21:30:00Z,3\n2020-03-08T21:30:00Z,4\n\
        2020-03-09T20:30:00Z,5\n2020-03-09T21:30:00Z,6\n";
    let folded = days(ticks, "--tz America/New_York --day-ends 17:00");
    assert_eq!(folded, ["2020-03-05 1", "2020-03-06 3", "2020-03-09 5", "2020-03-10 6"]);
}

#[test]
fn a_late_row_is_checked_against_the_middle_of_its_session() {
    let hours: String = (10..20).map(|hour| format!("2020-03-05 {hour}:00:00,{hour}\n")).collect();
    let with = |row: &str| format!("time,close\n{hours}{row}\n");
    assert_eq!(days(with("2020-03-05 14:00:00,14"), ""), ["2020-03-05 19"]);
    assert_eq!(days(with("2020-03-05 14:30:00,99"), ""), ["2020-03-05 19"]);
    assert_has!(Desk::with(with("2020-03-05 14:00:00,99")).ends(1, "inspect p.csv").1, "lines 6 and 12");
}

#[test]
fn one_crowded_day_does_not_make_a_daily_file_intraday() {
    let daily: String = (10..30).map(|day| format!("2020-03-{day} 09:00:00,5\n")).collect();
    let text = format!("time,close\n2020-03-09 09:00:00,5\n2020-03-09 10:00:00,6\n2020-03-09 10:30:00,5\n{daily}");
    assert_has!(Desk::with(text).ends(1, "inspect p.csv").1, "lines 2 and 3");
}

#[test]
fn ambiguity_names_the_flag_that_settles_it() {
    for (text, flag, value, first) in [
        ("date,close\n01/02/2020,5\n02/02/2020,6\n", "--date-format", "%d/%m/%Y", "2020-02-01 5"),
        ("date;close\n2020-01-13;1.234\n2020-01-14;1.240\n", "--decimal", ",", "2020-01-13 1234"),
        ("date,bid,ask\n2020-01-13,5,6\n2020-01-14,6,7\n", "--column", "ask", "2020-01-13 6"),
    ] {
        assert_has!(Desk::with(text).ends(1, "inspect p.csv").1, flag);
        assert_eq!(days(text, &format!("{flag} {value}"))[0], first);
    }
}

#[test]
fn day_or_month_first_is_decided_over_the_whole_column() {
    let rows: String = (1..=12).flat_map(|month| (1..=12).map(move |day| format!("{day}/{month}/2020,5\n"))).collect();
    assert_eq!(days(format!("date,close\n{rows}13/12/2020,5\n"), "")[1], "2020-01-02 5");
}

#[test]
fn faults_name_their_lines() {
    let header = "date,open,high,low,close,volume\n2020-01-13,5,7,4,6,100\n\n";
    for (rows, message) in [
        ("2020-01-14,5,7,4,six,100\n", "line 4: `six`"),
        ("2020-02-30,5,7,4,6,100\n2020-03-02,5,7,4,6,100\n", "line 4: `2020-02-30`"),
        ("2020-01-13,5,7,4,5,100\n", "lines 2 and 4"),
        ("2020-01-14,5,7,4,1,234.5,100\n", "line 4: 7 cells"),
        ("2020-01-14,5,4,6,100\n", "line 4: 5 cells"),
        ("2020-01-14,5,7,4,\"6,100\n2020-01-15,5,7,4,6,100\n", "line 4: a quote"),
    ] {
        assert_has!(Desk::with(format!("{header}{rows}")).ends(1, "inspect p.csv").1, "p.csv", message);
    }
}

#[test]
fn a_row_without_a_price_is_reported_even_at_the_end() {
    let result = Desk::with("date,close\n2020-01-13,5\n2020-01-14,6\n2020-01-15,NaN\n").run("--long always");
    assert_has!(result["warnings"], "1 line had no price: 4");
}

#[test]
fn inspect_says_what_looks_wrong() {
    let clean = crate::support::noise(1, 60);
    assert_eq!(Desk::with(&clean).result("inspect p.csv")["warnings"], serde_json::json!([]));
    let level: String = (1..=5).map(|day| format!("1999-06-{:02},40\n", day + 6)).collect();
    let warnings = Desk::with(format!("{clean}1999-01-23,100\n{level}1999-06-14,-1\n"))
        .result("inspect p.csv --exchange XNYS")["warnings"]
        .take();
    assert_has!(warnings, "1 gap", "1 run of five", "1 jump", "stray weekend row", "1999-01-23", "at or below zero");
    assert_has!(warnings, "has as closed: 1999-01-18", "without a price: 1999-03-30");
}

#[test]
fn stale_opens_are_refused_only_where_opens_are_used() {
    let rows =
        crate::markets::weekdays().take(50).zip(100..).map(|(date, close)| format!("{date},{},{close}\n", close - 1));
    let desk = Desk::with("date,open,close\n".to_owned() + &rows.collect::<String>());
    for hold in ["day", "night"] {
        assert_has!(desk.ends(1, &format!("run p.csv --long mon --hold {hold}")).1, "stale", "No year is sound");
    }
    assert_eq!(desk.run("--long mon")["warnings"], serde_json::json!([]));
}

#[test]
fn an_export_reads_back_to_the_same_result() {
    let desk = Desk::with("date,close,dividend,split\n2020-01-06,400,0,1\n2020-01-07,110,0,4\n2020-01-08,100,2,1\n");
    desk.ends(0, "inspect p.csv --export e.csv");
    assert_eq!(desk.result("run e.csv --long always")["pnl"], desk.run("--long always")["pnl"]);
    assert_has!(desk.ends(1, "inspect e.csv --export p.csv").1, "will not be replaced");
}

#[test]
fn a_workbooks_merged_header_names_each_of_its_columns() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write(0, 0, "Price").unwrap().merge_range(0, 1, 0, 2, "Close", &Format::new()).unwrap();
    sheet.write_row(1, 0, ["Ticker", "A", "B"]).unwrap().write(2, 0, "Date").unwrap();
    sheet.write(3, 0, "2020-01-13").unwrap().write_row(3, 1, [1, 20]).unwrap();
    let read = Desk::with(book.save_to_buffer().unwrap()).json("inspect p.csv");
    assert_eq!([&read["results"][1]["symbol"], &read["results"][1]["data"]["last_close"]], ["B", "20"]);
}

#[test]
fn daily_bars_stamped_the_evening_before_are_refused_until_a_flag_settles_it() {
    for (stamp, flags) in [
        ("T17:00:00-05:00", "--day-ends 17:00"),
        (" 16:00:00", "--day-ends 16:00"),
        ("T22:00:00Z", "--tz Asia/Jerusalem"),
    ] {
        let text = format!("date,close\n2020-01-12{stamp},1234.5\n2020-01-13{stamp},1240.25\n2020-01-14{stamp},999\n");
        assert_has!(Desk::with(&text).ends(1, "inspect p.csv").1, "line 2", "a day early");
        assert_eq!(days(&text, flags), CLEAN);
        assert_eq!(days(&text, "--day-ends 24:00")[0], "2020-01-12 1234.5");
    }
    let closes = Desk::with("date,close\n2020-01-10 16:00,1\n2020-01-13 16:00,2\n");
    assert_has!(closes.ends(1, "inspect p.csv --day-ends 16:00").1, "Friday to a Saturday");
}

#[test]
fn ticks_after_the_days_end_make_no_day_of_a_holiday() {
    let text = "time,close\n2019-07-03 10:00,1\n2019-07-03 15:00,2\n2019-07-03 17:00,3\n2019-07-05 10:00,4\n2019-07-05 15:00,5\n";
    assert_eq!(days(text, "--day-ends 16:00"), ["2019-07-03 2", "2019-07-05 5"]);
}

#[test]
fn calls_and_events_go_by_the_markets_clock() {
    let desk = Desk::with("date,close\n2020-01-13,1\n2020-01-14,2\n2020-01-15,3\n");
    desk.write("c.csv", "date,signal,side\n2020-01-14T16:00:00Z,0,long\n");
    assert_has!(desk.ends(1, "run p.csv --calls c.csv").1, "line 2", "--reading calls:tz=");
    for flags in ["--calls c.csv", "--long event:x --events x=c.csv"] {
        assert_eq!(desk.long_days(&format!("{flags} --tz Asia/Hong_Kong")), ["2020-01-15"]);
    }
}

#[test]
fn a_listed_split_applies_only_if_the_closes_lack_it() {
    for (header, before, after, flags, gross) in [
        ("close,adj close,stock splits", "8,8,0", "5,5,0.5", "", -3750.0),
        ("close,adj close,dividends", "100,100,0", "97,97,1", "", -300.0),
        ("close,stock splits", "100,0", "95,1.05", "", -500.0),
        ("close,splitFactor", "100,1", "98,1.05", "", 290.0),
        ("close,splitFactor", "100,1", "101.5,1.02", "", 353.0),
        ("close,adjClose,splitFactor", "1,2,1", "1.3,1.3,0.5", "--price-only", -3500.0),
        ("close,dividends,capital gains", "100,0,0", "97,1,0", "", -300.0),
        ("open,close,splitFactor", "400,1,1", "101,1,4", "--column open", 100.0),
    ] {
        let desk = Desk::with(format!("date,{header}\n2020-01-13,{before}\n2020-01-14,{after}\n"));
        assert_near!(desk.run(&format!("--long always {flags}"))["pnl"]["gross"], gross);
    }
}

#[test]
fn inspect_shows_what_was_decided_about_splits_and_dividends() {
    let decisions = |text: &str, flags: &str| {
        Desk::with(text).result(&format!("inspect p.csv {flags}"))["reading"]["decisions"].take()
    };
    let halved = "date,close,adj close\n2020-01-13,100,50\n2020-01-14,50,50\n";
    assert_has!(decisions(halved, "--price-only"), "implies a split on 2020-01-14");
    assert_has!(
        decisions("date,close,dividends\n2020-01-13,100,0\n2020-01-14,99,1\n", ""),
        "dividends are not in the closes"
    );
}

#[test]
fn two_digit_years_that_straddle_a_century_are_refused() {
    let desk = Desk::with("date,close\n12/30/27,1\n12/31/59,2\n01/14/00,3\n");
    assert_has!(desk.ends(1, "inspect p.csv --date-format %m/%d/%y").1, "four-digit years");
}
