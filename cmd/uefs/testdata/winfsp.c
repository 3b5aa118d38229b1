// A stand-in for WinFsp's library, as Wine cannot run its driver. It calls a
// filesystem as WinFsp does, from a thread of its own and with paths in capitals,
// copies all that it is served into a folder, and puts that at the mount point.
//
// STANDIN names a folder. What is seen goes to "report" there, and drive X: is the
// folder X. If STANDIN_REFUSES is set, the mount fails after init.
#include <stdint.h>
#include <stdio.h>
#include <windows.h>

#define EXPORT __declspec(dllexport)
#define PATH_SIZE 1024

// WinFsp's structures, on 64-bit Windows.
struct time { int64_t seconds, nanoseconds; };
struct attributes {
	uint32_t device;
	uint64_t inode;
	uint32_t mode;
	uint16_t links;
	uint32_t user, group, special;
	int64_t size;
	struct time accessed, modified, changed;
	int32_t block_size;
	int64_t blocks;
	struct time born;
	uint32_t flags, reserved[7];
};
struct open_file { int32_t flags; uint32_t unused[2], bits; uint64_t handle, lock_owner; };
struct connection { uint32_t unused[5], capable, wanted, reserved[25]; };
struct context { void *fuse; uint32_t user, group; int32_t process; void *data; uint32_t umask; };

// The places of the callbacks in the table of operations.
enum {
	GETATTR = 0, MKDIR = 4, UNLINK = 5, RMDIR = 6, RENAME = 8, CHMOD = 10, TRUNCATE = 12, OPEN = 14, READ = 15,
	WRITE = 16, STATFS = 17, RELEASE = 19, SETXATTR = 21, OPENDIR = 25, READDIR = 26, RELEASEDIR = 27, INIT = 29,
	DESTROY = 30, ACCESS = 31, CREATE = 32, FGETATTR = 34, UTIMENS = 36, GETPATH = 45, SETCRTIME = 54, CHFLAGS = 55,
};
enum { LISTS_ATTRIBUTES = 1 << 21, HAS_FLAGS = 1 << 23, CHECKS_DELETION = 1 << 24, IGNORES_CASE = 1 << 29 };
enum { IS_FOLDER = 0040000, READ_WRITE = 2, MAY_DELETE = 0x40000000 };

static void **operations;
static struct context context;
static HANDLE stop;
static FILE *report;
static char staging[PATH_SIZE];

#define CALL(operation, ...) ((int (*)())operations[operation])(__VA_ARGS__)

// The result of wide lasts until the call after the next.
static wchar_t *wide(const char *text) {
	static wchar_t buffers[2][PATH_SIZE];
	static int turn;
	turn = !turn;
	MultiByteToWideChar(CP_UTF8, 0, text, -1, buffers[turn], PATH_SIZE);
	return buffers[turn];
}

static int succeeds(int result, const char *operation, const char *path) {
	if (result < 0)
		fprintf(report, "failed: %s %s %d\n", operation, path, result);
	return result >= 0;
}

static void copy_file(const char *path, const char *target, int64_t listed_size) {
	static char buffer[40000];
	struct open_file file = {0};
	struct attributes attributes;
	if (!succeeds(CALL(OPEN, path, &file), "open", path))
		return;
	FILE *copy = _wfopen(wide(target), L"wb");
	int64_t offset = 0;
	int count;
	while ((count = CALL(READ, path, buffer, sizeof buffer, offset, &file)) > 0)
		offset += fwrite(buffer, 1, count, copy);
	fclose(copy);
	if (succeeds(count, "read", path) && succeeds(CALL(FGETATTR, path, &attributes, &file), "fgetattr", path) &&
	    (offset != listed_size || offset != attributes.size))
		fprintf(report, "failed: size %s\n", path);
	CALL(RELEASE, path, &file);
}

struct entry { struct entry *next; struct attributes attributes; char name[256]; };

static int add_entry(struct entry **list, const char *name, const struct attributes *attributes, int64_t offset) {
	if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
		return 0;
	struct entry *entry = malloc(sizeof *entry);
	entry->next = *list;
	entry->attributes = *attributes;
	strcpy(entry->name, name);
	*list = entry;
	return 0;
}

// copy takes the name of what it makes from getpath.
static void copy(const char *given, const struct attributes *listed) {
	char path[PATH_SIZE], spelled[PATH_SIZE], target[2 * PATH_SIZE];
	WideCharToMultiByte(CP_UTF8, 0, CharUpperW(wide(given)), -1, path, PATH_SIZE, NULL, NULL);
	struct attributes attributes;
	if (!succeeds(CALL(GETATTR, path, &attributes), "getattr", path) ||
	    !succeeds(CALL(GETPATH, path, spelled, sizeof spelled, NULL), "getpath", path))
		return;
	sprintf(target, "%s%s", staging, spelled);
	if (!(attributes.mode & IS_FOLDER)) {
		copy_file(path, target, (listed ? listed : &attributes)->size);
		return;
	}
	CreateDirectoryW(wide(target), NULL);
	struct open_file folder = {0};
	struct entry *entries = NULL;
	if (strcmp(spelled, "/.uefs") == 0 || !succeeds(CALL(OPENDIR, path, &folder), "opendir", path))
		return;
	succeeds(CALL(READDIR, path, &entries, add_entry, (int64_t)0, &folder), "readdir", path);
	CALL(RELEASEDIR, path, &folder);
	for (; entries; entries = entries->next) {
		sprintf(target, "%s/%s", strcmp(spelled, "/") == 0 ? "" : spelled, entries->name);
		copy(target, &entries->attributes);
	}
}

static void try_writes(const char *path) {
	struct open_file file = {.flags = READ_WRITE};
	struct time times[2] = {0};
	int results[] = {
		CALL(OPEN, path, &file), CALL(CREATE, "/new", 0666, &file), CALL(WRITE, path, "x", (size_t)1, (int64_t)0, &file),
		CALL(MKDIR, "/new", 0777), CALL(UNLINK, path), CALL(RMDIR, "/.uefs"), CALL(RENAME, path, "/new"),
		CALL(CHMOD, path, 0777), CALL(TRUNCATE, path, (int64_t)0), CALL(UTIMENS, path, times), CALL(SETCRTIME, path, times),
		CALL(CHFLAGS, path, 0), CALL(SETXATTR, path, "a", "x", (size_t)1, 0), CALL(ACCESS, path, MAY_DELETE),
	};
	fputs("writes:", report);
	for (size_t i = 0; i < ARRAYSIZE(results); i++)
		fprintf(report, " %d", results[i]);
	fputs("\n", report);
}

static DWORD WINAPI dispatch(void *unused) {
	uint64_t volume[11];
	succeeds(CALL(STATFS, "/", volume), "statfs", "/");
	copy("/", NULL);
	copy("/.uefs", NULL);
	copy("/.uefs/status.json", NULL);
	try_writes("/.uefs/status.json");
	return 0;
}

// WinFsp too takes Ctrl-C for itself, before the program sees it.
static BOOL WINAPI on_control(DWORD event) { return SetEvent(stop); }

static int serve(const char *mount_point) {
	HANDLE dispatcher = CreateThread(NULL, 0, dispatch, NULL, 0, NULL);
	WaitForSingleObject(dispatcher, INFINITE);
	fflush(report);
	SetConsoleCtrlHandler(on_control, TRUE);

	char place[PATH_SIZE];
	int is_drive = strlen(mount_point) == 2;
	strcpy(place, mount_point);
	if (is_drive) {
		sprintf(place, "%s\\%c", getenv("STANDIN"), mount_point[0]);
		DefineDosDeviceA(0, mount_point, place);
	}
	if (!MoveFileW(wide(staging), wide(place)))
		return 1;
	WaitForSingleObject(stop, INFINITE);
	MoveFileW(wide(place), wide(staging));
	if (is_drive)
		DefineDosDeviceA(DDD_REMOVE_DEFINITION, mount_point, NULL);
	return 0;
}

EXPORT int fuse_main_real(int count, char **arguments, void **table, size_t size, void *data) {
	char path[PATH_SIZE];
	sprintf(path, "%s\\report", getenv("STANDIN"));
	report = fopen(path, "wb");
	sprintf(staging, "%s\\staging-%lu-%lu", getenv("STANDIN"), GetCurrentProcessId(), GetTickCount());
	fprintf(report, "command line: %s\nkey variable: %s\narguments:", GetCommandLineA(), getenv("UEFS_KEY") ? "set" : "unset");
	for (int i = 1; i < count; i++)
		fprintf(report, " %s", arguments[i]);

	operations = table;
	stop = CreateEventW(NULL, TRUE, FALSE, NULL);
	context = (struct context){.fuse = &context, .data = data};
	struct connection connection = {.capable = LISTS_ATTRIBUTES | HAS_FLAGS | CHECKS_DELETION | IGNORES_CASE};
	context.data = ((void *(*)(struct connection *))operations[INIT])(&connection);
	fprintf(report, "\nwants all that is offered: %s\n", connection.wanted == connection.capable ? "yes" : "no");
	int result = getenv("STANDIN_REFUSES") ? 1 : serve(arguments[1]);
	CALL(DESTROY, context.data);
	fputs("destroyed\n", report);
	fclose(report);
	return result;
}

EXPORT void fuse_exit(void *fuse) { SetEvent(stop); }

EXPORT struct context *fuse_get_context(void) { return &context; }

// cgofuse wants these two to exist, and calls them only for a mount with no mount point.
EXPORT int fuse_opt_parse(void) { return -1; }

EXPORT void fuse_opt_free_args(void) {}
