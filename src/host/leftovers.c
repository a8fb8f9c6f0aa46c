#include "host/process.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <time.h>

enum { MOST_GENERATIONS = 100, GENERATION_US = 10 * 1000 };

static time_t adopted_at;

void leftovers_adopt(void)
{
    adopted_at = time(NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool leftovers_reap(void)
{
    pid_t ended;
    while ((ended = waitpid(-1, NULL, WNOHANG | __WNOTHREAD)) > 0)
        continue;
    return ended == 0;
}

/* Adds the name of each that is new to `killed`, by its pid. */
static void kill_children(GHashTable *killed)
{
    g_autoptr(GPtrArray) names = list_dir("/proc");
    for (guint i = 0; i < names->len; i++) {
        const pid_t pid = (pid_t)g_ascii_strtoll(names->pdata[i], NULL, 10);
        siginfo_t info = {0};
        if (pid <= 0 || waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            info.si_pid != 0)
            continue; /* another's child, or one that has ended */
        g_autofree char *name = read_system_file("/proc/%d/comm", (int)pid);
        g_hash_table_insert(killed, GINT_TO_POINTER(pid),
                            text_one_line(name ? g_strchomp(name) : "?"));
        kill(pid, SIGKILL);
    }
}

/* The processes that were killed with their worker's group get a moment to end first. */
void leftovers_kill(void)
{
    g_autoptr(GHashTable) killed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int generation = 0; leftovers_reap() && generation < MOST_GENERATIONS; generation++) {
        g_usleep(GENERATION_US);
        kill_children(killed);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    g_autoptr(GList) names = g_hash_table_get_values(killed);
    if (names)
        notice("scenarios started processes and left %u running, which clleak "
               "killed: %s%s",
               g_hash_table_size(killed), (const char *)names->data, names->next ? ", ..." : "");
}

/* An older process may have had the same pid, so the segment's time counts too. */
void leftovers_remove_segments(pid_t worker)
{
    struct shmid_ds segment;
    struct shm_info all;
    const int last = adopted_at ? shmctl(0, SHM_INFO, (struct shmid_ds *)&all) : -1;
    for (int index = 0; index <= last; index++) {
        const int id = shmctl(index, SHM_STAT, &segment);
        if (id >= 0 && segment.shm_cpid == worker && segment.shm_ctime >= adopted_at)
            shmctl(id, IPC_RMID, NULL);
    }
}
