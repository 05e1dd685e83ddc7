package dev.millpond.examples.crawler;

/** A page of a host. All the hosts share one server, so the first part of a path stands for the host's name. */
record Page(int host, int number) {
    static Page at(String path) {
        int slash = path.lastIndexOf('/');
        return new Page(Integer.parseInt(path.substring(1, slash)), Integer.parseInt(path.substring(slash + 1)));
    }

    static Page homeOf(int host) {
        return new Page(host, 0);
    }

    String path() {
        return "/" + host + "/" + number;
    }
}
