//! Parquet decimals of over 38 digits, as BigQuery writes them. polars has no type for those, so it is asked for their bytes.

use super::typed::Column;
use polars::prelude::FileMetadataRef;
use polars_arrow::{
    datatypes::{ArrowDataType, ArrowSchema},
    types::{NativeType, i256},
};
use polars_parquet::{parquet::schema::types::PhysicalType, write::schema_to_metadata_key};
use std::{collections::HashMap, sync::Arc};

/// With these, any number below 10^15 fits in 128 bits.
const MOST_PLACES: u32 = 22;

/// Changes what the file says of its types. Gives the decimal places of each column that was changed.
pub fn declare_as_bytes(metadata: &mut FileMetadataRef, schema: &ArrowSchema) -> HashMap<String, u32> {
    let (mut schema, mut changed) = (schema.clone(), HashMap::new());
    for stored in metadata.schema().columns().iter().map(|column| &column.descriptor.primitive_type) {
        if let PhysicalType::FixedLenByteArray(width @ 17..=32) = stored.physical_type
            && let Some(field) = schema.get_mut(&stored.field_info.name)
            && let ArrowDataType::Decimal(_, places) | ArrowDataType::Decimal256(_, places) = field.dtype
        {
            field.dtype = ArrowDataType::FixedSizeBinary(width);
            changed.insert(field.name.to_string(), places as u32);
        }
    }
    if !changed.is_empty() {
        Arc::make_mut(metadata).key_value_metadata = Some(vec![schema_to_metadata_key(&schema)]);
    }
    changed
}

pub fn column<'a>(cells: impl Iterator<Item = Option<&'a [u8]>>, places: u32) -> Column {
    let digits = |bytes: &[u8]| {
        let mut whole = [if bytes[0] >= 0x80 { 0xff } else { 0 }; 32];
        whole[32 - bytes.len()..].copy_from_slice(bytes);
        let digits = (MOST_PLACES..places.min(100)).fold(i256::from_be_bytes(whole).0, |digits, _| digits / 10);
        // One that is too large stays so, and is refused with its row.
        digits.try_into().unwrap_or(i128::MAX)
    };
    let digits: Vec<Option<i128>> = cells.map(|cell| cell.map(digits)).collect();
    Column::Decimal { digits: digits.into(), places: places.min(MOST_PLACES) }
}
