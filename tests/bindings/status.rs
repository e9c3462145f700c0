use clcheck::Status;

#[test]
fn the_page_of_codes_equals_the_table() {
    let row_of = |line: &str| {
        let cells: Vec<&str> = line.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        Some((cells.get(1)?.parse::<i32>().ok()?, cells[2].to_owned(), cells[3].to_owned()))
    };
    let rows: Vec<_> =
        include_str!("../../docs/status-codes.md").lines().filter_map(row_of).collect();
    for (code, name, meaning) in &rows {
        assert_eq!(Status(*code).description(), Some(&**meaning));
        assert_eq!(Status::from_name(name), (name != "none").then_some(Status(*code)));
    }
    for name in
        include_str!("../../src/status/table.rs").split('"').filter(|text| text.starts_with("CL_"))
    {
        assert!(rows.iter().any(|row| row.1 == name), "{name} is not on the page");
    }
}

#[test]
fn any_number_prints() {
    let printed =
        [0, -2, -1008, -1010, -1138, -9999, 1, i32::MIN].map(|code| Status(code).to_string());
    let expected = [
        "CL_SUCCESS (0)",
        "CL_DEVICE_NOT_AVAILABLE (-2)",
        "CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR (-1008)",
        "CL_INVALID_DX9_MEDIA_ADAPTER_KHR (-1010)",
        "CL_INVALID_COMMAND_BUFFER_KHR (-1138)",
        "NVIDIA kernel fault (-9999)",
        "unknown status (1)",
        "unknown status (-2147483648)",
    ];
    assert_eq!(printed, expected);
    assert_eq!(
        (Status(-20).name(), Status(-20).description(), Status::from_name("CL_BUILD_ERROR")),
        (None, None, None)
    );
    assert_eq!(
        (-100..1).filter(|&code| Status(code).is_build_failure()).collect::<Vec<_>>(),
        [-17, -15, -11]
    );
}
