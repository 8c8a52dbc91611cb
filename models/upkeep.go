package models

import "time"

// RunExpiry records that retention removed a run's artifacts.
type RunExpiry struct {
	RunID     int64 `bun:",pk"`
	ExpiredAt time.Time
}

// ReleasedBlob is an artifact of an expired run. It is deleted unless a record names it, or a run takes it back.
type ReleasedBlob struct {
	Name string `bun:",pk"`
}

// ReleasedBlobsLock is held to delete a ReleasedBlob, or to take one back.
const ReleasedBlobsLock = "released-blobs"

// RetentionJob removes the artifacts whose time is up.
type RetentionJob struct{}

// Kind names the job in the queue.
func (RetentionJob) Kind() string { return "retention" }

// LogEntry is an event as the audit log shows it.
type LogEntry struct {
	ID        int64     `json:"id"`
	CreatedAt time.Time `json:"created_at"`
	Account   string    `json:"account" doc:"Empty for the server and its command line"`
	Kind      string    `json:"kind"`
	Text      string    `json:"text"`
	Repo      string    `json:"repo"`
	Change    int       `json:"change" doc:"The change's number, or 0"`
}
