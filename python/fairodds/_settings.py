"""Each command's keywords. tests/suite/python_keywords.rs makes this file from the table of settings."""

# ruff: noqa: E501
# fmt: off

from typing import TypedDict

from ._keywords import Day, File, Real, Switch, Text, Whole


class _RunOrders(TypedDict, total=False):
    long: Text
    """Be long through the days that this rule matches."""
    short: Text
    """Be short through the days that this rule matches."""


class _Run(TypedDict, total=False):
    calls: File
    """An outside model's calls; a row's date is the day whose move it earns."""


class _RunScanTablePortfolio(TypedDict, total=False):
    same_close: Switch
    """Let the strategy see the close at which it trades."""
    versus_exchange: Text
    """The exchange whose hours --versus keeps, so that the two closes can be put in order."""
    test: Text
    """steady weighs calm days more, and plain weighs all alike; choose before you look. The default is steady."""
    against: Text
    """Compare the called days with the other days, with nothing, or with their own other hours. The default is days."""
    given: Text
    """Score only the days that this rule matches."""
    control: Text
    """Test only what this rule, or a figure such as return(1), leaves unexplained; may be repeated."""
    factors: File
    """Test only what these factors' returns leave unexplained."""
    factor_columns: Text
    """The columns of --factors to use, if not all but RF."""
    split: Day
    """Also score the days before DATE and from it apart; may be repeated."""
    permutations: Whole
    """Exactly so many shuffles in each test; without it, a test stops once its answer is clear. The default is 9999."""
    seed: Whole
    """The seed of the shuffles. The default is 1."""
    alpha: Real
    """The significance level. The default is 0.05."""
    no_clip: Switch
    """Test the most extreme returns as they are."""
    series: File
    """A file of dated values for series:NAME; may be repeated."""
    series_exchange: Text
    """The exchange at whose close a series is known; may be repeated."""


class _RunScanOutlookTableDatesInspect(TypedDict, total=False):
    symbols: File
    """Use only these symbols."""


class _RunScanOutlookScoreTableInspect(TypedDict, total=False):
    config: File
    """A .toml study file of settings; flags override it."""


class _RunScanOutlookTablePortfolioOrdersDates(TypedDict, total=False):
    from_: Day
    """The first day, inclusive."""
    to: Day
    """The last day, inclusive."""


class _RunScanOutlookTablePortfolioOrders(TypedDict, total=False):
    hold: Text
    """Hold close to close, open to close, close to open, or between points such as 15:30..16:00. The default is close."""


class _RunScanOutlookTablePortfolioInspect(TypedDict, total=False):
    stamps: Text
    """What the stamp of an intraday bar marks."""
    session: Text
    """Use only the bars between these times."""
    futures: Switch
    """The symbols are contracts, to be rolled into one instrument for each root."""
    roll: Text
    """When to leave a contract; by volume where that is listed, and otherwise on tdom=5."""
    roll_ahead: Whole
    """How many months before its own a contract is left. The default is 1."""
    months: Text
    """Hold only the contracts of these months, such as HKNUZ."""
    back_adjusted: Switch
    """The prices have true differences and false levels."""
    level: File
    """The true levels of a back-adjusted series."""
    versus: File
    """Hold the other side of this as well."""
    versus_months: Whole
    """Hold the other side of the contract N months later."""
    hedge: Text
    """How much of the other side goes with each stake or unit. The default is 1."""
    keep_doubtful: Switch
    """Take the file at its word, and void no price."""
    column: Text
    """The price column, by name or number."""
    date_column: Text
    """The date column, by name or number."""
    symbol_column: Text
    """The column of symbols in a long table, by name or number."""
    where: Text
    """Read only the rows with this value; may be repeated."""
    file_tz: Text
    """The clock of timestamps without an offset, if not the market's."""
    day_ends: Text
    """When the trading day ends, for intraday prices."""
    returns: Text
    """The column holds returns, not prices."""
    actions: File
    """Splits and dividends from a file of their own, as symbol,date,split,dividend."""
    price_only: Switch
    """Leave dividends out; splits stay in."""
    close_has: Text
    """Which of the listed actions are already in the closes."""


class _RunScanPortfolio(TypedDict, total=False):
    stop: Text
    """Leave a trade that has lost this much."""
    target: Text
    """Leave a trade that has gained this much."""
    lot: Text
    """Hold only whole multiples of so many units."""
    carry: File
    """The yearly rate that a long earns and a short pays, or a file of such rates in percent."""
    journal: File
    """Record this study, and judge it allowing for the others recorded there."""
    odds: Text
    """Take fair odds from all scored days, or from earlier ones only. The default is sample."""
    flat_band: Text
    """Count a move no larger than this as flat, such as 10bp. The default is 0."""


class _RunScanOutlookOrders(TypedDict, total=False):
    stake: Text
    """The value of each trade. The default is 10000."""


class _RunScanOutlookPortfolio(TypedDict, total=False):
    units: Text
    """Trade so many units."""
    currency: Text
    """The money that amounts are in, such as EUR; it only sets the sign in reports."""
    multiplier: Text
    """Money per point of price, for one unit. The default is 1."""
    spread: Text
    """The whole bid-offer gap; half is paid each way. The default is 2bp."""
    spread_column: Text
    """Take the spread from this column of the price file."""
    spread_unit: Text
    """The unit of --spread-column."""
    commission: Text
    """Paid each way. The default is 0."""
    min_commission: Text
    """The least commission on an order. The default is 0."""
    slippage: Text
    """Paid each way. The default is 0."""
    borrow: Text
    """The yearly rate on shorts. The default is 0."""


class _RunScan(TypedDict, total=False):
    compound: Switch
    """Trade all the equity."""
    capital: Text
    """The starting equity, if not the stake."""
    max_permutations: Whole
    """The most shuffles for a symbol in a list whose p-value is near the floor. The default is 999999."""


class _RunScanTable(TypedDict, total=False):
    pool: Switch
    """Give each cell of a table across the whole list; a run or a scan always does."""


class _RunScanOutlookTablePortfolio(TypedDict, total=False):
    drop_doubtful: Switch
    """Leave the days with doubtful prices unscored."""


class _RunScanOutlookTablePortfolioOrdersDatesInspect(TypedDict, total=False):
    exchange: Text
    """Use the schedule of XNYS, CMES, XTSE, XLON, XETR, XPAR, XJPX, XHKG, XSHG, XNSE or XASX, or none; if not given, the one that the dates show."""
    holidays: File
    """A file of holidays: a date to a line, and perhaps a name."""


class _RunScanTablePortfolioOrdersDates(TypedDict, total=False):
    events: File
    """A file of dates for event:NAME, perhaps with symbols, ranges and times; may be repeated."""


class _RunScanOutlookTablePortfolioDatesInspect(TypedDict, total=False):
    date_format: Text
    """How dates are spelt, such as %d/%m/%Y or minguo."""
    tz: Text
    """The market's time zone, such as America/New_York."""


class _RunScanOutlookScoreTablePortfolioInspect(TypedDict, total=False):
    decimal: Text
    """The decimal mark, or 32nds for bond prices such as 110'177."""
    sheet: Text
    """The sheet of a workbook, or a table of a file with several, by name or number."""


class _RunScanOutlookScoreTablePortfolioDatesInspect(TypedDict, total=False):
    encoding: Text
    """The text encoding, if not UTF-8, such as windows-1252 or gbk."""


class _RunScanOutlookTablePortfolioOrdersTrackDatesInspect(TypedDict, total=False):
    reading: File
    """How to read one of the other files, such as fills:date-format=%d/%m/%Y; may be repeated."""


class _RunScanOutlookScoreTablePortfolioTrack(TypedDict, total=False):
    out: File
    """The report's folder, if not one under reports/."""
    no_report: Switch
    """Write no report."""


class _RunScanOutlook(TypedDict, total=False):
    summary_only: Switch
    """For a list, write no report for each symbol."""
    resume: Switch
    """Reuse the symbols that an unfinished list has done."""


class _RunScanOutlookScoreTablePortfolioOrdersTrackInspect(TypedDict, total=False):
    threads: Whole
    """Threads to use, if not all."""


class _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect(TypedDict, total=False):
    quiet: Switch
    """Show no progress or warnings."""


class _Scan(TypedDict, total=False):
    universe: File
    """The rules to try; classic unless --rule is given."""
    rule: Text
    """A rule or family to try, such as 'tdom={1..10}'; may be repeated."""
    by: Text
    """What to rank on; outlook is the net to expect from here. The default is returns."""
    top: Whole
    """How many rules to list, 0 for all; the CSV always has all. The default is 50."""
    holdout: Day
    """Pick rules on the days before DATE, and score them once on the rest."""
    walk_forward: Switch
    """Pick again each year from the past, and trade the picks."""
    train_years: Whole
    """Years before the first pick of --walk-forward. The default is 5."""
    rolling: Switch
    """Pick from the last --train-years only, not from all the past."""
    pick: Whole
    """Pick the best N rules, whether or not they survive."""
    second_opinion: Switch
    """Add White's Reality Check and Hansen's SPA."""


class _ScanTable(TypedDict, total=False):
    slots: Text
    """Try every rule in each slot of the day, such as 30m, and in the night."""


class _Outlook(TypedDict, total=False):
    ahead: Whole
    """How many calendar days past the last price to forecast. The default is 31."""


class _Score(TypedDict, total=False):
    actual: Text
    """The column of what really happened."""
    predicted: Text
    """A column of predicted labels; may be repeated."""
    probability: Text
    """A column of probabilities of the positive class; may be repeated."""
    forecast: Text
    """A column of numeric forecasts; may be repeated."""
    table: Text
    """A typed table such as '56,20;12,12': rows are calls, columns outcomes."""
    labels: Text
    """The classes in the order of --table and --payoff."""
    positive: Text
    """The positive class, unless it is 1, true, yes, up or positive."""
    threshold: Real
    """The probability from which a case is called positive. The default is 0.5."""
    weight: Real
    """The weight on precision in the means M, G and F. The default is 0.5."""
    false_alarm_cost: Real
    """The cost of a false alarm, for the best operating point. The default is 1."""
    miss_cost: Real
    """The cost of a miss, for the best operating point. The default is 1."""
    prevalence: Real
    """The share of positives in use, if not as in the file."""
    max_fallout: Real
    """The most fallout allowed at the best operating point."""
    at_recall: Real
    """The recall at which to give interpolated precision. The default is 0.5."""
    at_correct: Whole
    """The number of correct calls at which to give precision. The default is 10."""
    payoff: Text
    """Money for a case in each cell, such as '5,-1;0,0'."""
    predictors: Whole
    """The number of predictors, for adjusted R-squared. The default is 1."""


class _Table(TypedDict, total=False):
    rows: Text
    """What each row holds; may be repeated."""
    columns: Text
    """What each column holds, for a two-way table; may be repeated."""
    outcome: Text
    """What to tabulate: the return, its size, the day's range or its volume. The default is return."""


class _TableOrders(TypedDict, total=False):
    format: Text
    """A table prints as text, csv, markdown or latex, and orders as csv or ibkr. The default is text."""


class _OrdersTrack(TypedDict, total=False):
    account: File
    """What the real account holds, as symbol,quantity; orders first bring it into line."""
    equity: Text
    """The real account's equity, from which orders are sized."""


class _Orders(TypedDict, total=False):
    ics: File
    """Write the orders to this calendar file too."""


class _Track(TypedDict, total=False):
    since: Day
    """The first day of real trading; each leg's promise comes from the days before."""
    fills: File
    """The real fills, as date,symbol,quantity,price or Interactive Brokers' export."""


class _Inspect(TypedDict, total=False):
    export: File
    """Write the cleaned bars to this CSV or Parquet file."""


class RunSettings(_RunOrders, _Run, _RunScanTablePortfolio, _RunScanOutlookTableDatesInspect, _RunScanOutlookScoreTableInspect, _RunScanOutlookTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioOrders, _RunScanOutlookTablePortfolioInspect, _RunScanPortfolio, _RunScanOutlookOrders, _RunScanOutlookPortfolio, _RunScan, _RunScanTable, _RunScanOutlookTablePortfolio, _RunScanOutlookTablePortfolioOrdersDatesInspect, _RunScanTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioDatesInspect, _RunScanOutlookScoreTablePortfolioInspect, _RunScanOutlookScoreTablePortfolioDatesInspect, _RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioTrack, _RunScanOutlook, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect):
    pass


class ScanSettings(_RunScanTablePortfolio, _RunScanOutlookTableDatesInspect, _RunScanOutlookScoreTableInspect, _RunScanOutlookTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioOrders, _RunScanOutlookTablePortfolioInspect, _RunScanPortfolio, _RunScanOutlookOrders, _RunScanOutlookPortfolio, _RunScan, _RunScanTable, _RunScanOutlookTablePortfolio, _RunScanOutlookTablePortfolioOrdersDatesInspect, _RunScanTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioDatesInspect, _RunScanOutlookScoreTablePortfolioInspect, _RunScanOutlookScoreTablePortfolioDatesInspect, _RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioTrack, _RunScanOutlook, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect, _Scan, _ScanTable):
    pass


class OutlookSettings(_RunScanOutlookTableDatesInspect, _RunScanOutlookScoreTableInspect, _RunScanOutlookTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioOrders, _RunScanOutlookTablePortfolioInspect, _RunScanOutlookOrders, _RunScanOutlookPortfolio, _RunScanOutlookTablePortfolio, _RunScanOutlookTablePortfolioOrdersDatesInspect, _RunScanOutlookTablePortfolioDatesInspect, _RunScanOutlookScoreTablePortfolioInspect, _RunScanOutlookScoreTablePortfolioDatesInspect, _RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioTrack, _RunScanOutlook, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect, _Outlook):
    pass


class ScoreSettings(_RunScanOutlookScoreTableInspect, _RunScanOutlookScoreTablePortfolioInspect, _RunScanOutlookScoreTablePortfolioDatesInspect, _RunScanOutlookScoreTablePortfolioTrack, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect, _Score):
    pass


class TableSettings(_RunScanTablePortfolio, _RunScanOutlookTableDatesInspect, _RunScanOutlookScoreTableInspect, _RunScanOutlookTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioOrders, _RunScanOutlookTablePortfolioInspect, _RunScanTable, _RunScanOutlookTablePortfolio, _RunScanOutlookTablePortfolioOrdersDatesInspect, _RunScanTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioDatesInspect, _RunScanOutlookScoreTablePortfolioInspect, _RunScanOutlookScoreTablePortfolioDatesInspect, _RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioTrack, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect, _ScanTable, _Table, _TableOrders):
    pass


class PortfolioSettings(_RunScanTablePortfolio, _RunScanOutlookTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioOrders, _RunScanOutlookTablePortfolioInspect, _RunScanPortfolio, _RunScanOutlookPortfolio, _RunScanOutlookTablePortfolio, _RunScanOutlookTablePortfolioOrdersDatesInspect, _RunScanTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioDatesInspect, _RunScanOutlookScoreTablePortfolioInspect, _RunScanOutlookScoreTablePortfolioDatesInspect, _RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioTrack, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect):
    pass


class OrdersSettings(_RunOrders, _RunScanOutlookTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioOrders, _RunScanOutlookOrders, _RunScanOutlookTablePortfolioOrdersDatesInspect, _RunScanTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect, _TableOrders, _OrdersTrack, _Orders):
    pass


class TrackSettings(_RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioTrack, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect, _OrdersTrack, _Track):
    pass


class DatesSettings(_RunScanOutlookTableDatesInspect, _RunScanOutlookTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioOrdersDatesInspect, _RunScanTablePortfolioOrdersDates, _RunScanOutlookTablePortfolioDatesInspect, _RunScanOutlookScoreTablePortfolioDatesInspect, _RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect):
    pass


class InspectSettings(_RunScanOutlookTableDatesInspect, _RunScanOutlookScoreTableInspect, _RunScanOutlookTablePortfolioInspect, _RunScanOutlookTablePortfolioOrdersDatesInspect, _RunScanOutlookTablePortfolioDatesInspect, _RunScanOutlookScoreTablePortfolioInspect, _RunScanOutlookScoreTablePortfolioDatesInspect, _RunScanOutlookTablePortfolioOrdersTrackDatesInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackInspect, _RunScanOutlookScoreTablePortfolioOrdersTrackDatesInspect, _Inspect):
    pass
