//! What vendors call their columns.

use crate::load::options::ReadOptions;
use std::{collections::HashMap, sync::LazyLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Date,
    Time,
    Symbol,
    /// The futures contract that a row is a price of.
    Contract,
    Expiry,
    Open,
    High,
    Low,
    Close,
    Settlement,
    AdjustedClose,
    Dividend,
    Split,
    /// Multiplies or divides the close to adjust it.
    Factor,
    /// What one of the day's shares has since become through splits.
    Shares,
    /// The day's total return, beside its price.
    Return,
    /// Tells apart one company's securities.
    Issue,
    Delisting,
    Volume,
    /// The quantity of one trade, or its number.
    Trade,
    /// Not read, but proof that the columns are not one symbol each.
    Other,
}

/// Names as [`plain`] writes them. Where a file has two for one role, the earlier wins.
const NAMES: [(Role, &str); 21] = [
    (
        Role::Date,
        "date tradedate tradingdate tradingday datetime observationdate datadate dlycaldt mthcaldt caldt traddt trddt windowstart dates fecha data datum 日期 交易日期 日付 일자 날짜 \
                  timeopen opentime gmttime utctime localtime timestamp time day unix 时间",
    ),
    (Role::Time, "time hora zeit czas 时间"),
    (
        Role::Symbol,
        "permno symbol ticker stocksymbol tckrsymb tscode tic code secid securityid sccode stockcode ric instrument gvkey sid stkcd 종목코드 \
         股票代码 证券代码 代码 isin cusip sedol figi stock asset name",
    ),
    (Role::Contract, "pricecontract contract futures contractmonth deliverymonth instrumentid"),
    (Role::Expiry, "expiry expirydate expirydt expiration expirationdate xprydt"),
    (
        Role::Open,
        "open openprice opnpric pxopen opening apertura abertura otwarcie eröffnung erster ouverture ouv 开盘 开盘价 始値 openprc opnprc 시가 dlyopen prcod",
    ),
    (
        Role::High,
        "high highprice hghpric pxhigh máximo máxima najwyzszy hoch plushaut 高 最高 最高价 高値 askhi hiprc 고가 dlyhigh prchd prchm",
    ),
    (
        Role::Low,
        "low lowprice lwpric pxlow mínimo mínima najnizszy tief plusbas 低 最低 最低价 安値 bidlo loprc 저가 dlylow prcld prclm",
    ),
    (
        Role::Close,
        "close closelast closeprice closingprice clspric pxlast último ultimo cierre fechamento zamkniecie schluss \
                   schlusskurs zuletzt dernier clôture 收盘 收盘价 終値 종가 현재가 clsprc prc dlyprc mthprc dlyclose prccd prccm last lastprice price value",
    ),
    (Role::Settlement, "settle settlement settleprice settlementprice settlepr sttlmpric pxsettle"),
    (Role::AdjustedClose, "adjclose adjustedclose closeadj adjcloseprice adjprcwd adjusted"),
    (Role::Dividend, "dividends dividend divcash dividendamount exdividend"),
    (Role::Split, "stocksplits splitfactor splitcoefficient splitratio split splits"),
    (
        Role::Factor,
        "adjfactor adjustfactor adjustmentfactor backadjustfactor foreadjustfactor hfqfactor qfqfactor trfd trfm 复权因子 factor",
    ),
    (Role::Shares, "cfacpr dlycumfacpr mthcumfacpr ajexdi ajexm"),
    (Role::Return, "ret dlyret mthret"),
    (Role::Issue, "iid"),
    (Role::Delisting, "dlret"),
    (Role::Volume, "volume vol totalvolume tickvol dnshrtrd 거래량 出来高 成交量"),
    (Role::Trade, "size qty quantity amount lastsize tradeid volume"),
    (Role::Other, "change capitalgains bid ask"),
];

/// A name in lower case, with only its letters and digits, and without a unit in brackets or a leading `4.`.
pub fn plain(name: &str) -> String {
    let name = name.split_once('(').filter(|(before, _)| !before.trim().is_empty()).map_or(name, |(before, _)| before);
    let name = name.split_once(". ").filter(|(number, _)| number.parse::<u8>().is_ok()).map_or(name, |(_, rest)| rest);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Role {
    /// How good a name is for this role: lower is better.
    pub fn rank(self, name: &str) -> Option<usize> {
        static ROLES: LazyLock<HashMap<&str, Vec<(Role, usize)>>> = LazyLock::new(|| {
            let mut roles: HashMap<_, Vec<_>> = HashMap::new();
            for (role, names) in NAMES {
                names
                    .split_whitespace()
                    .zip(0..)
                    .for_each(|(name, rank)| roles.entry(name).or_default().push((role, rank)));
            }
            roles
        });
        ROLES.get(&*plain(name))?.iter().find(|(role, _)| *role == self).map(|(_, rank)| *rank)
    }

    pub fn names(self, name: &str) -> bool {
        self.rank(name).is_some()
    }
}

/// Whether the name is that of one of a bar's own fields.
pub fn is_bar_field(name: &str) -> bool {
    [Role::Open, Role::High, Role::Low, Role::Close, Role::Settlement, Role::AdjustedClose, Role::Volume, Role::Other]
        .iter()
        .any(|role| role.names(name))
}

/// Whether the name is that of a day's last price.
pub fn is_price(name: &str) -> bool {
    [Role::Close, Role::Settlement, Role::AdjustedClose].iter().any(|role| role.names(name))
}

/// Spells out the names of a table that has all of `o`, `h`, `l` and `c`. Alone, each could be a ticker.
pub fn spell_out(names: &mut [&str]) {
    const LETTERS: [(&str, &str); 6] =
        [("o", "open"), ("h", "high"), ("l", "low"), ("c", "close"), ("v", "volume"), ("t", "time")];
    if LETTERS[..4].iter().all(|(letter, _)| names.contains(letter)) {
        for name in names {
            *name = LETTERS.iter().find(|(letter, _)| letter == name).map_or(name, |(_, word)| word);
        }
    }
}

/// A data frame's index that was never named.
pub fn is_unnamed(name: &str) -> bool {
    let name = plain(name);
    matches!(name.trim_end_matches(|c: char| c.is_ascii_digit()), "indexlevel" | "level" | "unnamed")
        && name.ends_with(|c: char| c.is_ascii_digit())
        || name.is_empty()
}

/// Which of a price file's columns can matter, if their names say.
pub fn columns_used(names: &[&str], options: &ReadOptions) -> Option<Vec<bool>> {
    let named = [&options.column, &options.date_column, &options.spread_column, &options.symbol_column];
    let flagged: Vec<&String> =
        named.into_iter().flatten().chain(options.filters.iter().map(|(column, _)| column)).collect();
    let is_flagged = |name: &str| flagged.iter().any(|flag| flag.trim().to_lowercase() == name.to_lowercase());
    let is_price = |name: &&str| is_price(name) && plain(name) != "value";
    let all_found =
        flagged.iter().all(|flag| names.iter().any(|name| flag.trim().to_lowercase() == name.to_lowercase()));
    let is_known = |name: &str| {
        NAMES.iter().any(|(role, _)| role.names(name)) || is_unnamed(name) || plain(name).starts_with("adj")
    };
    // The first few may hold dates under any name, or show that the table is a wide one.
    let used = names.iter().enumerate().map(|(at, name)| at < 3 || is_known(name) || is_flagged(name));
    (all_found && (options.column.is_some() || names.iter().any(is_price))).then(|| used.collect())
}
