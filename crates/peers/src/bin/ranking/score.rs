//! The record's scores. Each row has one figure for each library.

pub fn geometric_means(rows: &[Vec<f64>]) -> Vec<f64> {
    let mean =
        |column: usize| rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64;
    (0..rows[0].len()).map(|column| mean(column).exp()).collect()
}

/// For one operation, from its times at each size: the mean of each library's time over the best.
pub fn ranks(times: &[Vec<f64>]) -> Vec<f64> {
    let over_best = |row: &Vec<f64>| -> Vec<f64> {
        let best = row.iter().copied().fold(f64::MAX, f64::min);
        row.iter().map(|time| time / best).collect()
    };
    geometric_means(&times.iter().map(over_best).collect::<Vec<_>>())
}

/// The record prints 2.1208, because it rounds each ratio first.
#[test]
fn the_records_worked_rank() {
    let ranks = ranks(&[vec![8940.0, 3381.0], vec![11763.0, 5364.0], vec![29133.0, 17605.0]]);
    assert_eq!(format!("{ranks:.4?}"), "[2.1250, 1.0000]");
}

/// Its table 10: CLN, CryptoPP, GMP, LiDIA, MIRACL, NTL, OpenSSL and PIOLOGIE, under Linux.
#[test]
fn the_records_scores() {
    let ranks = [
        vec![1.50, 4.49, 1.00, 1.00, 3.60, 1.01, 2.80, 5.35],
        vec![1.27, 9.19, 1.00, 1.10, 21.06, 1.20, 7.12, 5.01],
        vec![1.39, 3.79, 1.01, 1.06, 4.30, 1.10, 2.43, 5.07],
        vec![1.87, 5.04, 1.00, 1.84, 2.77, 1.29, 2.43, 8.79],
        vec![1.37, 65.96, 1.00, 1.00, 3.99, 1.01, 8.93, 21.95],
        vec![1.27, 16.82, 1.08, 1.09, 2.36, 1.00, 12.49, 24.22],
    ];
    let printed = [1.43, 9.78, 1.01, 1.15, 4.52, 1.10, 4.86, 9.27];
    for (score, printed) in geometric_means(&ranks).into_iter().zip(printed) {
        // The ranks are rounded too.
        assert!((score - printed).abs() < 0.01, "{score} for {printed}");
    }
}
