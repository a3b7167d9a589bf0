package batch

import (
	"os"
	"testing"
	"time"
)

func TestFreshInputIsWatchedOnlyWhereHalfOfItCouldDoHarm(t *testing.T) {
	inFolderWith(t, map[string]string{"in.csv": "a"})
	// Times in the future keep the file fresh, however slowly the test runs.
	later := time.Now().Add(time.Hour)
	if err := os.Chtimes("in.csv", later, later); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		Options
		// waits is for a new file, an overwritten one, and one that is open for writing.
		waits [3]bool
	}{
		"in place":    {Options{InPlace: true}, [3]bool{true, true, true}},
		"drop folder": {Options{OutDir: "out", Audit: true}, [3]bool{true, true, true}},
		"file":        {Options{Output: "out.csv"}, [3]bool{false, true, true}},
		"split":       {Options{SplitDir: "out"}, [3]bool{false, true, true}},
		"device":      {Options{Output: os.DevNull, Log: "log"}, [3]bool{false, false, true}},
		"report":      {Options{Output: "out.html", Audit: true}, [3]bool{false, false, true}},
		"check":       {Options{NoOutput: true}, [3]bool{false, false, true}},
		"dry run":     {Options{Output: "out.csv", DryRun: true}, [3]bool{false, false, true}},
	} {
		c.Inputs = []string{"in.csv"}
		r, err := newRun(c.Options)
		if err != nil {
			t.Fatal(err)
		}
		task := r.tasks[0]
		task.seen = later
		waits := func(hasWriter bool, created time.Time) bool { return r.timeToWait(task, hasWriter, created) > 0 }
		if got := [3]bool{waits(false, later), waits(false, time.Now()), waits(true, later)}; got != c.waits {
			t.Errorf("%s: waits %v, want %v", name, got, c.waits)
		}
	}
}
