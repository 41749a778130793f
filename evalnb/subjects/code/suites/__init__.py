"""Running a teacher's test suites and Code FREAK steps on a student's files."""
