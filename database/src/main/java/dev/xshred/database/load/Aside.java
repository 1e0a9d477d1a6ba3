package dev.xshred.database.load;

/** Runs work on a new daemon thread. */
final class Aside {

    private Aside() {}

    static Thread run(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
