package golden

// RecordIn lets the tests share their second browser, which takes longer to start than most of them to run.
var RecordIn = recordIn
