package batch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/parse/importer"
)

// A task is one input and the places where its results go.
type task struct {
	source
	output, rejects, report destination
	split                   series
	group                   *taskGroup
	result                  Result
	loads                   []*importer.Plan
}

// firstOutput names the task's own output, or the first of its split files.
func (t *task) firstOutput() string {
	if t.split.folder != "" {
		return t.split.path(1)
	}
	return t.output.name
}

// plan chooses every name, and refuses a run that would write over an input or write one file twice.
func (r *run) plan(sources []source) error {
	var others safefile.Access
	for _, name := range r.AlsoReads {
		others = others.Limit(newSource(name, name).access)
	}
	r.access = sources[0].access
	planned := map[string]bool{}
	for _, s := range sources {
		if len(sources) > 1 && s.isRegular() {
			key := r.paths.key(s.name)
			if r.OutDir != "" {
				key += "\x00" + s.relative // a link to an input has an output of its own
			}
			if planned[key] {
				continue
			}
			planned[key] = true
		}
		r.tasks = append(r.tasks, r.newTask(s, s.access.Limit(others)))
		r.access = r.access.Limit(s.access).Limit(others)
	}
	if err := cmp.Or(r.check(), r.checkOutput(), r.checkNames(), r.checkSummary()); err != nil {
		return err
	}
	if len(sources) > 1 && r.oneOutput() && !r.Shared {
		return fmt.Errorf("%d inputs (%s, %s...) cannot share one output; write one for each with --out-dir DIR",
			len(sources), sources[0].name, sources[1].name)
	}
	if r.NoBackup && r.Rejects != "" && !isFolder(r.Rejects) && !r.named(r.Rejects).isFile() {
		return errors.New("with --no-backup the rejects are the only copy of their records, so --rejects must name a file or folder")
	}
	if r.oneOutput() {
		r.shared = &writer{destination: r.named(cmp.Or(r.Output, standardStream)), run: r}
		r.shared.access = r.access
	}
	if err := r.planScript(); err != nil {
		return err
	}
	r.groupTasks()
	if !r.WritesFiles() && !isRegular(os.Stdout) {
		return nil
	}
	return r.checkCollisions()
}

func (r *run) newTask(s source, access safefile.Access) *task {
	t := &task{source: s}
	if s.relative == "" && !s.isStdin() {
		return t
	}
	relative := cmp.Or(s.relative, s.name)
	switch {
	case r.InPlace:
		t.output = destination{name: s.name, path: r.paths.resolve(s.name)}
	case r.OutDir != "" && r.Extension != "":
		t.output = r.inFolder(r.OutDir, stem(relative)+r.Extension)
	case r.OutDir != "":
		t.output = r.inFolder(r.OutDir, relative)
	case r.Tables:
		t.split = r.tableSeries(relative)
	case r.SplitDir != "":
		t.split = series{filepath.Join(r.SplitDir, filepath.Dir(relative)), stem(filepath.Base(relative)), r.Extension}
	}
	t.rejects = r.sideDestination(r.Rejects, relative+rejectsSuffix)
	t.report = r.sideDestination(r.Report, relative+reportSuffix)
	t.output.access, t.rejects.access, t.report.access = access, access, access
	if r.InPlace {
		t.output.access = s.access // the file keeps its permissions
	}
	return t
}
