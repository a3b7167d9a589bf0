// Package batch runs a command's function over its input files, and sees to it
// that every file that it writes appears whole or not at all.
package batch

import (
	"errors"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// standardStream is the file name of standard input and output.
const standardStream = "-"

// Options say which files to read and where the results go.
type Options struct {
	// Inputs are files, folders and patterns. None means standard input.
	Inputs []string
	// AlsoReads names other files that the command reads, which no output may replace or be more readable than.
	AlsoReads []string

	// At most one of these says where the results go. None means standard output.
	Output   string
	OutDir   string
	InPlace  bool
	SplitDir string // takes the files made by [Job.NextFile]
	NoOutput bool   // for a command that only checks

	// Tables says that SplitDir takes the files of [Job.TableFile] instead.
	Tables bool
	// Extension replaces the input's extension under OutDir and SplitDir. Empty keeps it.
	Extension string
	// Colors says that the command writes colors, and so escapes data for a terminal by itself.
	Colors bool
	// Shared lets several inputs write to one output, in turn.
	Shared bool
	// Audit says that the output is a report, which lists failed inputs too and so is
	// kept when one fails. An input that cannot be opened then gets a job whose reads fail.
	Audit bool
	// Finish ends a shared output, after the last input.
	Finish func(out io.Writer) error
	// Rejects and Report name files. In a batch they name a folder, or begin the names of the files.
	Rejects, Report string
	// LoadScript names the file that loads every finished output. Without one, the statements are a note.
	LoadScript string
	// FormatNote turns a note from the library into text.
	FormatNote func(record.Hint) string

	// Settings are the flags that shape the result, as NAME=VALUE. InPlace uses
	// them to recognize a file that it has already converted. Again converts one
	// that other settings may have made, or that has grown since.
	Settings []string
	// Reading are those of the Settings that describe the input. An encoding among them is not UTF-8.
	Reading         []string
	Again, NoBackup bool

	// Jobs is how many inputs to work on at once. Zero means one for each core.
	Jobs          int
	DryRun, Quiet bool
	Log           string
	// Summary names a file that gets a line of JSON for each input, however the run ends.
	Summary string
	// Explain formats a failure for the user.
	Explain func(name string, err error) string
}

func (o *Options) check() error {
	destinations := 0
	for _, given := range []bool{o.Output != "", o.OutDir != "", o.InPlace, o.SplitDir != ""} {
		if given {
			destinations++
		}
	}
	switch {
	case destinations > 1 && o.SplitDir != "":
		return errors.New("--split writes its own files, so it goes with neither -o nor --out-dir")
	case destinations > 1:
		return errors.New("give only one of -o, --out-dir and --in-place")
	case destinations > 0 && o.NoOutput:
		return errors.New("--check writes nothing, so it takes no -o, --out-dir or --split")
	case (o.NoBackup || o.Again) && !o.InPlace:
		return errors.New("--no-backup and --again go with --in-place")
	case endsInSeparator(o.Output):
		return errors.New("-o names a file; for a folder, use --out-dir")
	case o.Jobs < 0:
		return errors.New("--jobs must be 1 or more")
	case o.unattended() && (len(o.Inputs) == 0 || slices.Contains(o.Inputs, standardStream)):
		return errors.New("--out-dir and --in-place need file names, not standard input")
	}
	return nil
}

// unattended is true in the modes that serve a drop folder.
func (o *Options) unattended() bool { return o.InPlace || o.OutDir != "" }

// oneOutput is true when all inputs write to -o or standard output.
func (o *Options) oneOutput() bool { return !o.unattended() && o.SplitDir == "" && !o.NoOutput }

// WritesFiles reports whether an interrupted run would have something to tidy up.
func (o *Options) WritesFiles() bool {
	return o.InPlace || o.Output+o.OutDir+o.SplitDir+o.Rejects+o.Report+o.LoadScript+o.Summary+o.Log != ""
}
