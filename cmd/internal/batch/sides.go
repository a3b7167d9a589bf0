package batch

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/flatiron/flatiron/parse/record"
)

// Side outputs are the rejects and the report, which go beside a job's output.

// reportStart begins every report that is not empty.
const reportStart = `{"file":`

// commitSides comes before the output's commit, so that no output lacks its rejects.
// After a further step in place, earlier rejects are still those of this file.
func (r *run) commitSides(job *Job, furtherStep bool) error {
	if r.DryRun {
		return nil
	}
	if rejects := job.rejects; isNonEmpty(rejects.destination) {
		if furtherStep && rejects.written == 0 {
			return r.commitSide(job.report)
		}
		if r.NoBackup || !rejects.repeatsEarlier() {
			if err := r.backUpRejects(job); err != nil {
				return cannotWrite(rejects.name, err)
			}
		}
	}
	if err := r.commitSide(job.rejects); err != nil {
		return err
	}
	return r.commitSide(job.report)
}

func (r *run) commitSide(side *writer) error {
	if side.written == 0 && (side.inFolder || side.name == "") {
		return r.remove(side.destination)
	}
	return side.commit()
}

// backUpRejects keeps the rejects of an earlier run.
// Their input may be long gone, and no run can tell, so they may be the only copy of their records.
func (r *run) backUpRejects(job *Job) error {
	backup, err := r.files.Backup(job.rejects.path)
	if err == nil {
		job.Notef("the earlier %s is kept as %s", job.rejects.name, filepath.Base(backup))
	}
	return err
}

// isNonEmpty is true of a file unless it is known to be empty once decompressed.
func isNonEmpty(d destination) bool {
	if !d.isFile() || !isRegularFile(d.path) {
		return false
	}
	size, err := copyStart(io.Discard, d.name, 1)
	return size > 0 || err != nil
}

// repeatsEarlier reports whether the file that s would replace holds just what s was given.
func (s *writer) repeatsEarlier() bool {
	earlier := xxhash.New()
	size, err := copyStart(earlier, s.name, s.written+1)
	return err == nil && size == s.written && earlier.Sum64() == s.digest.Sum64()
}

// commitSkipped leaves a skipped file the report of its conversion, but not that of another file.
func (r *run) commitSkipped(job *Job) error {
	name, _ := json.Marshal(job.Name)
	if job.report.name == "" || job.report.inFolder || fileStartsWith(job.report.name, reportStart+string(name)) {
		return nil
	}
	if err := r.removeReport(job.report); err != nil {
		return err
	}
	return job.report.commit()
}

// cleanUpSides keeps a failed job's rejects and report from being taken for this run's, and says how.
func (r *run) cleanUpSides(job *Job, cause error) (note string) {
	if errors.Is(cause, errCaseCollision) { // the files are the other input's
		return ""
	}
	rejects := job.rejects.destination
	if err := r.removeReport(job.report); err != nil {
		note = "  " + record.Printable(job.report.name) + " is from an earlier run, and could not be removed\n"
	}
	if r.DryRun || !isNonEmpty(rejects) || job.rejects.committed {
		return note
	}
	// Rejects go with their output: where that is set aside, so are they.
	if r.OutDir != "" && !errors.As(cause, new(writeError)) && r.backUpRejects(job) == nil && r.remove(rejects) == nil {
		return note
	}
	return note + "  " + record.Printable(rejects.name) + " still holds the rejects of an earlier run\n"
}

// removeReports removes the reports that a failed run did not finish or replace. Their
// names may be unchecked, so it takes only what looks like a report and is no input.
func (r *run) removeReports() {
	inputs := r.inputRoles()
	for _, t := range r.tasks {
		if (t.result.outcome == "" || r.shared != nil) && t.report.isFile() && !inputs.isInput(t.report) && fileStartsWith(t.report.name, reportStart) {
			_ = r.remove(t.report) // the run's own error matters more
		}
	}
}

// removeReport removes an earlier report. Anything else under its name, such as rejects, is backed up.
func (r *run) removeReport(report *writer) error {
	if !r.DryRun && isNonEmpty(report.destination) && !fileStartsWith(report.name, reportStart) {
		if _, err := r.files.Backup(report.path); err != nil {
			return cannotWrite(report.name, err)
		}
	}
	return r.remove(report.destination)
}

func (r *run) remove(d destination) error {
	if r.DryRun || !d.isFile() || !isRegularFile(d.path) {
		return nil
	}
	return cannotWrite(d.name, os.Remove(d.path))
}

func (r *run) whereIs(what string, side *writer) string {
	if side.written == 0 || r.DryRun {
		return ""
	}
	return "; " + what + " in " + side.name
}
