// Opening the file, and the locks that give each run one writer.
#include "master/store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x504c4659 /* "PLFY" */, FORMAT_VERSION = 1 };

static const char schema_sql[] = {
#embed "schema.sql" suffix(, '\0')
};
static const char views_sql[] = {
#embed "views.sql" suffix(, '\0')
};

static bool check_identity(const Store *store, int64_t application, int64_t version, GError **error) {
    if (application != APPLICATION_ID)
        return fail_input(error, "%s is not a playfarm database", store->path);
    if (version != FORMAT_VERSION)
        return fail_input(error,
                          "%s has format %" PRId64 " and this playfarm knows format %d; use a newer playfarm",
                          store->path, version, FORMAT_VERSION);
    return true;
}

// Merely opening another program's database with SQLite can change it, so look at the header first.
static bool check_header(const Store *store, GError **error) {
    enum { USER_VERSION_WORD = 15, APPLICATION_ID_WORD = 17 };
    uint32_t header[25] = {};
    ssize_t size = pread(store->descriptor, header, sizeof header, 0);
    if (size < 0)
        return fail_input(error, "cannot read %s: %s", store->path, g_strerror(errno));
    return size == 0 || check_identity(store, GUINT32_FROM_BE(header[APPLICATION_ID_WORD]),
                                       GUINT32_FROM_BE(header[USER_VERSION_WORD]), error);
}

static void create_schema(Store *store, [[maybe_unused]] void *context) {
    if (sql_int(store, "SELECT count(*) FROM sqlite_master", "")) // another process was first
        return;
    g_autofree char *identity = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                                APPLICATION_ID, FORMAT_VERSION);
    sql_script(store, identity);
    sql_script(store, schema_sql);
    sql_script(store, views_sql);
}

// Writing would spread any damage, so a writer reads the whole file first. A reader does so only when that is
// quick; in a larger file it meets damage where it reads.
static bool check_pages(Store *store, StoreMode mode, GError **error) {
    enum { LARGEST_CHECKED_BY_READERS = 32 << 20 };
    int64_t size = sql_int(store, "PRAGMA page_count", "") * sql_int(store, "PRAGMA page_size", "");
    if (mode == STORE_READ && size > LARGEST_CHECKED_BY_READERS)
        return store_check(store, error);
    g_autoptr(Statement) check = sql_query(store, "PRAGMA quick_check(1)", "");
    bool sound = sql_next(store, check) && strcmp(sql_text(check, 0), "ok") == 0;
    return store_check(store, error) && (sound || store_fail_damaged(store, error));
}

static bool connect_database(Store *store, StoreMode mode, GError **error) {
    // A path with a folder is never taken for a URI or ":memory:". Even a reader asks to write, where it may,
    // since it may have to roll back the commit of a writer that was killed.
    g_autofree char *path = g_strconcat(g_path_is_absolute(store->path) ? "" : "./", store->path, NULL);
    if (sqlite3_open_v2(path, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return fail_input(error, "cannot open %s: %s", store->path, sqlite3_errmsg(store->db));
    sqlite3_busy_timeout(store->db, READ_PATIENCE_MILLISECONDS);
    // Without spills, a transaction shuts readers out only while it commits.
    sql_script(store, mode == STORE_READ
                          ? "PRAGMA query_only = ON"
                          : "PRAGMA page_size = 16384; PRAGMA synchronous = FULL; PRAGMA cache_spill = OFF");
    bool empty = !sql_int(store, "SELECT count(*) FROM sqlite_master", "");
    if (!store_check(store, error))
        return false;
    if (empty && mode != STORE_CREATE)
        return fail_input(error, "%s is empty: no run has been saved in it", store->path);
    if (empty && !store_write(store, create_schema, NULL, error))
        return false;
    int64_t application = sql_int(store, "PRAGMA application_id", "");
    int64_t version = sql_int(store, "PRAGMA user_version", "");
    return store_check(store, error) && check_identity(store, application, version, error) &&
           check_pages(store, mode, error);
}

Store *store_open(const char *path, StoreMode mode, const Stop *stop, GError **error) {
    static const int flags[] = {
        [STORE_READ] = O_RDONLY, [STORE_WRITE] = O_RDWR, [STORE_CREATE] = O_RDWR | O_CREAT};
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->stop = stop;
    store->descriptor = open(path, flags[mode] | O_CLOEXEC | O_NONBLOCK, 0666);
    if (store->descriptor < 0) {
        fail_input(error, "cannot open %s: %s", path, g_strerror(errno));
        return NULL;
    }
    return check_header(store, error) && connect_database(store, mode, error) ? g_steal_pointer(&store)
                                                                              : NULL;
}

void store_close(Store *store) {
    if (!store)
        return;
    sqlite3_close_v2(store->db);
    if (store->descriptor >= 0) // only now: closing any descriptor of the file drops SQLite's locks
        close(store->descriptor);
    g_free(store->path);
    g_free(store->failure_text);
    g_free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}

bool store_is_database(const char *path) {
    static const char mark[] = "SQLite format 3";
    char start[sizeof mark] = {};
    int descriptor = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    bool marked = read(descriptor, start, sizeof start) > 0 && memcmp(start, mark, sizeof mark) == 0;
    close(descriptor);
    return marked;
}

// A byte for each run, far past any data and SQLite's own locks. The kernel, or the file server, frees the
// lock when its holder dies, so there is no stale claim to clear.
static struct flock lock_of(int64_t run) {
    return (struct flock){
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = ((off_t)1 << 50) + run, .l_len = 1};
}

bool store_claim(Store *store, int64_t run, GError **error) {
    struct flock lock = lock_of(run);
    // A writer that was killed a moment ago may not have gone yet.
    for (int tries = 0; fcntl(store->descriptor, F_OFD_SETLK, &lock) != 0; tries++) {
        if (errno != EAGAIN && errno != EACCES)
            return fail_run(error, "cannot lock %s, as SQLite needs: %s", store->path, g_strerror(errno));
        if (tries == 10)
            return fail_input(error, "another playfarm is already writing run %" PRId64 " of %s", run,
                              store->path);
        g_usleep(G_USEC_PER_SEC / 20);
    }
    return true;
}

bool store_is_claimed_elsewhere(const Store *store, int64_t run) {
    struct flock lock = lock_of(run);
    return fcntl(store->descriptor, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}
