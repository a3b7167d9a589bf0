package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

// newEventLog returns the options with the job's rejects, report and notes attached.
func newEventLog(job *batch.Job, options parse.Options) (*eventLog, parse.Options) {
	log := &eventLog{job: job}
	options.Notice, options.OneCore = log.notice, job.Several
	if job.Rejects != nil {
		options.Reject = func(original []byte, _ *parse.Error) error {
			_, err := job.Rejects.Write(original)
			return err
		}
	}
	return log, options
}

// withReader opens the job's input for use, and tells of all that was repaired or left out.
func withReader(ctx context.Context, job *batch.Job, options parse.Options, use func(*parse.Reader) error) error {
	log, options := newEventLog(job, options)
	r, err := parse.Open(ctx, job.In, options)
	if err != nil {
		return err
	}
	err = use(r)
	return log.end(r.Counts(), r.Notes(), err)
}

// shownEvents is how many repairs, and how many rejects, are listed on standard error.
const shownEvents = 5

// An eventLog follows one reading of one input.
type eventLog struct {
	job              *batch.Job
	repairs, rejects int64
	omitted          []omission
}

// An omission counts the lines of one kind that are outside the table.
type omission struct {
	what         string
	first, count int64
}

// An event is a line of --report.
type event struct {
	File   string       `json:"file"`
	Line   int64        `json:"line"`
	Action parse.Action `json:"action"`
	Reason string       `json:"reason"`
	Text   string       `json:"text"`
}

func (l *eventLog) notice(n parse.Notice) error {
	switch n.Action {
	case parse.Repaired:
		if l.repairs++; l.repairs <= shownEvents {
			l.job.Notef("line %d repaired: %s", n.Line, n.What)
		}
	case parse.Rejected:
		if l.rejects++; l.rejects <= shownEvents {
			l.job.NoteError(n.Err)
		}
	case parse.Omitted:
		if i := slices.IndexFunc(l.omitted, func(o omission) bool { return o.what == n.What }); i >= 0 {
			l.omitted[i].count++
		} else {
			l.omitted = append(l.omitted, omission{n.What, n.Line, 1})
		}
	}
	if l.job.Report == nil {
		return nil
	}
	return json.NewEncoder(l.job.Report).Encode(event{l.job.Name, n.Line, n.Action, n.What, string(n.Text)})
}

// end passes on the error, if any, that ended the reading.
func (l *eventLog) end(counts parse.Counts, notes []record.Hint, err error) error {
	l.job.Records, l.job.Repaired, l.job.Rejected = counts.Records, counts.Repaired, counts.Rejected
	if err == nil {
		l.summarize(counts, notes)
	}
	return err
}

func (l *eventLog) summarize(counts parse.Counts, notes []record.Hint) {
	for _, o := range l.omitted {
		if o.count == 1 {
			l.job.Notef("line %d is outside the table (%s)", o.first, o.what)
		} else {
			l.job.Notef("line %d and %d more are outside the table (%s)", o.first, o.count-1, o.what)
		}
	}
	for _, note := range notes {
		l.job.Notef("%s", note.Text(flagOf))
	}
	if l.repairs+l.rejects == 0 {
		return
	}
	summary := fmt.Sprintf("%s read: %d sound, %d repaired, %d rejected",
		record.Counted(counts.Records+counts.Rejected, "record"), counts.Records-counts.Repaired, counts.Repaired, counts.Rejected)
	if max(l.repairs, l.rejects) > shownEvents && l.job.Report == nil {
		summary += "; --report FILE lists them all"
	}
	l.job.Notef("%s", summary)
}
