package batch

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"

	"github.com/flatiron/flatiron/cmd/internal/terminal"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

// maxHeldNotes bounds the memory of a job's notes.
const maxHeldNotes = 64 << 10

// A Job is the work on one input.
type Job struct {
	// Name is the input's name, for messages.
	Name string
	// In is the input, decompressed. For a plain file it is also an io.ReaderAt
	// and an io.Seeker, and has a Stat method.
	In io.Reader
	// Out is the output. It is not buffered.
	Out io.Writer
	// Color is set when Out is a terminal that may be sent colors.
	Color bool
	// Several is set when the run has, or could have had, other inputs.
	Several bool
	// Rejects and Report are buffered, and nil unless the user asked for them.
	Rejects, Report io.Writer
	// OutputName is the file behind Out, if there is one.
	OutputName string
	// Notes reaches standard error in one piece when the job ends.
	Notes io.Writer
	// Loads are set by a command that wrote for an importer.
	Loads []*importer.Plan
	Counts

	input  *input
	output *writer
	// began is how much a shared output held before this job.
	began int64
	// The side outputs have no destination unless the user asked for them.
	rejects, report *writer
	split           *splitter
	notes           notes
}

// Counts are set by the command, for the closing table and the exit status.
type Counts struct {
	Records, Repaired, Rejected int64
	Differs                     bool
}

func (r *run) newJob(t *task) *Job {
	j := &Job{Name: t.name, Several: r.several, output: r.shared, notes: notes{run: r}}
	if j.output == nil {
		j.output = &writer{destination: t.output, run: r}
	}
	j.Out, j.began, j.Notes = j.output, j.output.written, &j.notes
	if j.output.isFile() {
		j.OutputName = j.output.name
	}
	j.Color = r.Colors && j.output.stream == os.Stdout && terminal.TakesColor(os.Stdout)
	j.rejects = &writer{destination: t.rejects, run: r, buffered: true, digest: xxhash.New()}
	j.report = &writer{destination: t.report, run: r, buffered: true}
	if t.rejects.name != "" {
		j.Rejects = j.rejects
	}
	if t.report.name != "" {
		j.Report = j.report
	}
	if t.split.folder != "" {
		j.split = &splitter{run: r, series: t.split, access: t.output.access}
	}
	return j
}

// Notef adds a line to Notes, headed by the input's name and safe for a terminal.
func (j *Job) Notef(format string, args ...any) {
	fmt.Fprintln(j.Notes, record.Printable(j.Name+": "+fmt.Sprintf(format, args...)))
}

// NoteError adds to Notes an error that does not end the job.
func (j *Job) NoteError(err error) { fmt.Fprint(j.Notes, j.notes.run.Explain(j.Name, err)) }

// NextFile adds a numbered file to the split folder. All of them appear when the job succeeds.
func (j *Job) NextFile() (io.WriteCloser, error) { return j.split.next() }

// close ends the job, and drops what it has not committed.
func (j *Job) close() {
	if j.input != nil {
		j.input.Close()
	}
	if j.output != j.output.run.shared {
		j.output.discard()
	}
	j.rejects.discard()
	j.report.discard()
	if j.split != nil && j.split.lock != nil {
		j.split.lock.Discard()
	}
}

type notes struct {
	run  *run
	held bytes.Buffer
}

func (n *notes) Write(p []byte) (int, error) {
	n.held.Write(p)
	if n.held.Len() > maxHeldNotes {
		n.run.tell(string(n.held.Next(bytes.LastIndexByte(n.held.Bytes(), '\n')+1)), "")
	}
	return len(p), nil
}
