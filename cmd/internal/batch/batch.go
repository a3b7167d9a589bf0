// Package batch runs a command's function over its input files, and sees to it
// that every file that it writes appears whole or not at all.
package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/flatiron/flatiron/parse/record"
)

// Options say which files to read and where the results go.
type Options struct {
	Inputs          []string
	Output, OutDir  string
	InPlace         bool
	Rejects, Report string
	// Extension replaces the input's extension under OutDir. Empty keeps it.
	Extension string
	// Shared lets several inputs write to one output, one after the other.
	Shared bool
	// Finish ends a shared output, after the last input.
	Finish func(out io.Writer) error
	// NoOutput is for a command that only checks.
	NoOutput bool
	// SplitDir takes the files made by [Job.Create].
	SplitDir string
	// AlsoReads names other files that the command reads, which no output may replace.
	AlsoReads []string
	Quiet     bool
	// Explain words a failure for the user.
	Explain func(name string, err error) string
}

// A Job is the work on one input.
type Job struct {
	// Name is the input's name, for messages.
	Name string
	// In is the input, decompressed. For a plain file it is also an io.ReaderAt
	// and an io.Seeker, and has a Stat method.
	In io.Reader
	// Out is the output. It is not buffered.
	Out io.Writer
	// Terminal is set when Out is a terminal, and Color when it may be colored.
	Terminal, Color bool
	// Several is set when the run has, or could have had, other inputs.
	Several bool
	// Rejects and Report are buffered, and nil unless the user asked for them.
	Rejects, Report io.Writer
	// Notes reaches standard error in one piece when the job ends.
	Notes io.Writer
	// The command sets these for the closing table and the exit status.
	Records, Repaired, Rejected int64
	Differs                     bool

	splitDir string
}

// Restart rewinds the input and forgets all that the job has written and
// counted. It reports false if that is impossible.
func (j *Job) Restart() bool { return false }

// Create adds a file to the split folder.
func (j *Job) Create(name string) (io.WriteCloser, error) {
	if err := os.MkdirAll(j.splitDir, 0o777); err != nil {
		return nil, err
	}
	return os.Create(filepath.Join(j.splitDir, name))
}

// A Result is what became of one input.
type Result struct {
	Rejected int64
	Differs  bool
	Err      error
}

// Open opens one more input, as Run would.
func Open(name string) (io.ReadCloser, error) {
	if name == "-" {
		return os.Stdin, nil
	}
	return os.Open(name)
}

// Run calls do for each input.
func Run(ctx context.Context, o Options, do func(context.Context, *Job) error) ([]Result, error) {
	if o.OutDir != "" || o.InPlace {
		return nil, errors.New("--out-dir and --in-place are not built yet")
	}
	if len(o.Inputs) == 0 {
		o.Inputs = []string{"-"}
	}
	template := Job{Out: os.Stdout, Notes: os.Stderr, Several: len(o.Inputs) > 1, splitDir: o.SplitDir}
	if o.Quiet {
		template.Notes = io.Discard
	}
	staged := map[string]*os.File{}
	for name, w := range map[*string]*io.Writer{&o.Output: &template.Out, &o.Rejects: &template.Rejects, &o.Report: &template.Report} {
		if *name == "" {
			continue
		}
		if info, err := os.Lstat(*name); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file, and will not be replaced", *name)
		}
		f, err := os.Create(*name + ".tmp")
		if err != nil {
			return nil, err
		}
		defer os.Remove(f.Name())
		defer f.Close()
		staged[*name], *w = f, f
	}
	var results []Result
	succeeded := false
	for _, name := range o.Inputs {
		job := template
		in, err := Open(name)
		if job.Name, job.In = name, in; name == "-" {
			job.Name = "stdin"
		}
		if err == nil {
			err = do(ctx, &job)
			in.Close()
		}
		if err != nil {
			fmt.Fprint(os.Stderr, o.Explain(job.Name, err))
		}
		succeeded = succeeded || err == nil
		results = append(results, Result{job.Rejected, job.Differs, err})
	}
	if !succeeded {
		return results, nil
	}
	if o.Finish != nil {
		if err := o.Finish(template.Out); err != nil {
			return results, err
		}
	}
	for name, f := range staged {
		if err := errors.Join(f.Close(), os.Rename(f.Name(), name)); err != nil {
			return results, err
		}
	}
	return results, nil
}

// Notef adds a line to Notes, headed by the input's name and safe for a terminal.
func (j *Job) Notef(format string, args ...any) {
	fmt.Fprintln(j.Notes, record.Printable(j.Name+": "+fmt.Sprintf(format, args...)))
}
