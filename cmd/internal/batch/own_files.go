package batch

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

const (
	rejectsSuffix = ".rejects"
	reportSuffix  = ".report.jsonl"
	staleSuffix   = ".stale"
)

func isOwnName(name string) bool {
	return hasAnySuffix(name, safefile.BackupSuffix, rejectsSuffix, reportSuffix, staleSuffix)
}

// isTemporary picks out unfinished uploads, and what Windows and Office leave in folders.
func isTemporary(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return hasAnySuffix(name, ".tmp", ".part", ".partial", ".filepart", ".crdownload") ||
		strings.HasPrefix(name, "~$") || name == "thumbs.db" || name == "desktop.ini"
}

func (r *run) passesOver(path string) bool {
	return isOwnName(path) || isTemporary(path) || r.isOwnLog(path) ||
		r.outputsDiffer() && hasAnySuffix(path, r.Extension) && r.paths.within(path, r.OutDir+r.SplitDir)
}

// outputsDiffer is true when the extension tells an output from an input.
func (r *run) outputsDiffer() bool { return r.Extension != "" && r.Extension != ".txt" }

// isTableOutDir reports whether a folder takes outputs that could pass for inputs.
func (r *run) isTableOutDir(folder string) bool {
	return (r.OutDir != "" || r.Tables) && !r.outputsDiffer() && r.paths.same(folder, r.OutDir+r.SplitDir)
}

// isOwnLog tells our log or summary in a drop folder from an input that is named as one by mistake.
func (r *run) isOwnLog(path string) bool {
	if r.Summary != "" && r.paths.same(path, r.Summary) && isSummary(path) {
		return true
	}
	return (hasAnySuffix(path, ".log") || r.Log != "" && r.paths.same(path, r.Log)) && fileStartsWith(path, logHeading)
}

func (r *run) isOwnFolder(path string) bool {
	return slices.ContainsFunc([]string{r.OutDir, r.SplitDir, r.Rejects, r.Report}, func(own string) bool {
		return own != "" && r.paths.same(own, path)
	})
}
