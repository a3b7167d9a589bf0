//go:build integration && linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mainJob runs the program named by $1, away from the checkout.
const mainJob = `job() {
	printf 'id,note\n1,"a, ""b"""\n' > in.csv
	"$1" normalize in.csv --to-quote '|~|' -o out.csv
	printf 'id,note\n1,|~|a, "b"|~|\n' | cmp - out.csv
}
`

// runScript runs a script in a fresh folder, with the repository's path in $REPO.
func runScript(t *testing.T, script string) string {
	t.Helper()
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	sh := exec.Command("sh", "-exc", mainJob+script)
	sh.Dir, sh.Env = t.TempDir(), append(os.Environ(), "REPO="+repository)
	var trace strings.Builder
	sh.Stderr = &trace
	printed, err := sh.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, &trace, printed)
	}
	return string(printed)
}

func TestRelease(t *testing.T) {
	t.Setenv("DIST", t.TempDir())
	runScript(t, `for clone in first second; do git clone -q "file://$REPO" $clone; git -C $clone tag v1.2.3; (cd $clone; goreleaser release); done
		cmp first/dist/SHA256SUMS second/dist/SHA256SUMS; mv first/dist/* "$DIST"`)

	if checked := runScript(t, `cd "$DIST"; sha256sum -c SHA256SUMS`); strings.Count(checked, ": OK\n") != 8 {
		t.Errorf("want six archives and two packages, got:\n%s", checked)
	}
	for name, script := range map[string]string{
		"archive": `tar xzf "$DIST"/flatiron_1.2.3_linux_$(go env GOARCH).tar.gz
			job flatiron_*/flatiron; flatiron_*/flatiron --version | grep v1.2.3; cd flatiron_*
			grep -q '== Go ==' THIRD-PARTY.txt; grep -q regexp2 THIRD-PARTY.txt; ls flatiron.1 completion/_flatiron README.md docs/install.md testdata/orders.csv testdata/feed/drop/tuesday.csv`,
		"arm64": `tar xzf "$DIST"/*linux_arm64.tar.gz; emulated() { qemu-aarch64 flatiron_*/flatiron "$@"; }; job emulated`,
		"zip":   `unzip -q "$DIST"/*windows_amd64.zip; go version -m flatiron_*/flatiron.exe | grep GOOS=windows`,
		"deb": `mkdir -p root/var/lib/dpkg; dpkg --root=root --log=log --force-not-root -i "$DIST"/*_$(go env GOARCH).deb
			job root/usr/bin/flatiron; test -s root/usr/share/bash-completion/completions/flatiron
			gzip -t root/usr/share/man/man1/flatiron.1.gz; ls root/usr/share/doc/flatiron/testdata/feed/drop/tuesday.csv
			dpkg --root=root --log=log --force-not-root -r flatiron; test ! -e root/usr/bin/flatiron`,
	} {
		t.Run(name, func(t *testing.T) { runScript(t, script) })
	}
}

func TestSnapshotNeedsNoTagRemoteOrNetwork(t *testing.T) {
	runScript(t, `git clone -q --no-tags "file://$REPO" clone; cd clone; git remote remove origin; GOPROXY=off goreleaser release --snapshot
		test $(wc -l < dist/SHA256SUMS) = 8; tar xzf dist/*linux_$(go env GOARCH).tar.gz -C ..; cd ..; job flatiron_*/flatiron`)
}

func TestGoInstall(t *testing.T) {
	runScript(t, `git clone -q "file://$REPO" clone; GOBIN=$PWD go -C clone install ./cmd/flatiron; rm -rf clone; job ./flatiron`)
}

func TestExamplesRunInAnotherModule(t *testing.T) {
	printed := runScript(t, `module=$(go -C "$REPO" list -m)
		for package in normalize parse compare; do mkdir $package; cp "$REPO"/$package/*example_test.go $package; done
		go mod init example.com/user; go mod edit -require $module@v0.0.0 -replace $module="$REPO"; cp "$REPO"/go.sum .
		go test -mod=mod ./...`)
	if strings.Count(printed, "ok ") != 3 || strings.Contains(printed, "no tests") {
		t.Errorf("want the examples of three packages, got:\n%s", printed)
	}
}
