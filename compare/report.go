package compare

// A Report presents the comparisons of any number of files, one after another.
type Report interface {
	// Begin starts a file, and forgets one that was begun but not ended. The
	// summary fills in as the file is read.
	Begin(s *Summary)
	// Wants is called for every damaged record, and says whether to Add its finding.
	Wants(m Mark) bool
	Add(f *Finding) error
	// End finishes the file.
	End() error
	// Close finishes the report, after the last file.
	Close() error
}

// NoLimit makes a report show every finding.
const NoLimit = -1

// A limiter lets the first findings of a file through.
type limiter struct{ limit, shown int }

func (q *limiter) Wants(Mark) bool {
	if q.shown == q.limit {
		return false
	}
	q.shown++
	return true
}
