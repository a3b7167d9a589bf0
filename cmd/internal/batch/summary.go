package batch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A status is one line of the file that [Options.Summary] names.
type status struct {
	File     string  `json:"file"`
	Status   string  `json:"status"`
	Records  int64   `json:"records"`
	Repaired int64   `json:"repaired"`
	Rejected int64   `json:"rejected"`
	Output   *string `json:"output"`
	Error    *string `json:"error"`
}

// isSummary tells an earlier summary from any other file.
func isSummary(path string) bool {
	const longestLine = 64 << 10
	var start bytes.Buffer
	if isRegularFile(path) {
		_, _ = copyStart(&start, path, longestLine)
	}
	var first status
	return bytes.HasPrefix(start.Bytes(), []byte(reportStart)) && json.NewDecoder(&start).Decode(&first) == nil && first.Status != ""
}

// checkSummary refuses a name that the run reads, or may write for another purpose.
func (r *run) checkSummary() error {
	if err := checkName(r.Summary); err != nil || r.Summary == "" {
		return err
	}
	others := []string{r.Log, r.Output, r.OutDir, r.SplitDir, r.Rejects, r.Report, r.LoadScript}
	if r.oneOutput() && r.Output == "" {
		others = append(others, standardStream)
	}
	for _, t := range r.tasks {
		others = append(others, t.firstOutput(), t.rejects.name, t.report.name)
		if t.err != nil { // a missing input
			others = append(others, t.name)
		}
	}
	summary := r.named(r.Summary)
	same := func(name string) bool {
		return name != "" && (summary.stream != nil && r.named(name).stream == summary.stream || summary.isFile() && r.paths.same(name, r.Summary))
	}
	switch {
	case isFolder(r.Summary), endsInSeparator(r.Summary):
		return fmt.Errorf("--summary names a file, and %s is a folder", r.Summary)
	case r.inputRoles().isInput(summary):
		return fmt.Errorf("%s would be both an input and the summary; give --summary another name", summary.name)
	case slices.ContainsFunc(others, same), isOwnName(r.Summary), hasAnySuffix(r.Summary, r.Extension) && r.paths.within(r.Summary, r.SplitDir):
		return fmt.Errorf("%s may be both the summary and another of the run's files; give --summary another name", summary.name)
	}
	return nil
}

// openSummary removes the last run's summary now, so that not even a kill leaves it to be taken for this run's.
func (r *run) openSummary() error {
	if r.Summary == "" || r.DryRun {
		return nil
	}
	// A run of its own, since an interruption abandons the files of this one.
	own := &run{Options: r.Options}
	summary := &writer{destination: r.named(r.Summary), run: own, buffered: true}
	summary.access = r.access
	err := summary.open()
	if err == nil && isNonEmpty(summary.destination) && !isSummary(summary.name) {
		_, err = own.files.Backup(summary.path)
	}
	if err == nil {
		err = own.remove(summary.destination)
	}
	if err != nil {
		summary.discard()
		return cannotWrite(summary.name, err)
	}
	r.summary = summary
	return nil
}

// writeSummary gives each input its line. Failure is the error of the whole run, if any.
func (r *run) writeSummary(failure error, interrupted bool) error {
	if r.summary == nil {
		return nil
	}
	defer r.summary.discard()
	lines := json.NewEncoder(r.summary)
	for _, t := range r.tasks {
		if err := lines.Encode(r.statusOf(t, failure, interrupted)); err != nil {
			return err
		}
	}
	return r.summary.commit()
}

func (r *run) statusOf(t *task, failure error, interrupted bool) status {
	s, result := status{File: t.name, Status: "failed"}, t.result
	fail := func(name string, err error) status {
		message, _, _ := strings.Cut(r.Explain(name, err), "\n")
		s.Error = &message
		return s
	}
	switch {
	case result.Err != nil:
		return fail(t.name, result.Err)
	case failure != nil && (result.outcome == "" || r.shared != nil): // a shared output went with the run
		if interrupted {
			s.Status = "interrupted"
		}
		return fail("", failure)
	case strings.HasPrefix(result.outcome, alreadyConverted):
		s.Status = "skipped"
	case result.Differs:
		s.Status = "findings"
	case result.Rejected > 0:
		s.Status = "rejects"
	default:
		s.Status = "ok"
	}
	s.Records, s.Repaired, s.Rejected = result.Records, result.Repaired, result.Rejected
	if output := cmp.Or(t.split.folder, t.output.name); output != "" {
		s.Output = &output
	} else if r.shared != nil && r.shared.committed {
		s.Output = &r.shared.name
	}
	return s
}
