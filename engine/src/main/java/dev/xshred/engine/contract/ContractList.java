package dev.xshred.engine.contract;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.layout.Layout;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** Several contracts. The first gives the defaults for the settings. */
record ContractList(List<Contract> members, Layout layout) implements ContractSet {
    @Override
    public String name() {
        return members.get(0).name();
    }

    @Override
    public SourceHints source() {
        return members.get(0).source();
    }

    @Override
    public boolean autoEvolve() {
        return members.stream().allMatch(Contract::autoEvolve);
    }

    @Override
    public String selfContainedJson() {
        return members.stream().map(Contract::selfContainedJson).collect(Collectors.joining(",", "[", "]"));
    }

    @Override
    public String fingerprint() {
        String all = members.stream().map(Contract::fingerprint).collect(Collectors.joining(","));
        return UUID.nameUUIDFromBytes(all.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** The tree shared by the other contracts stays in memory while a stylesheet's result is parsed. */
    @Override
    public long heapBytes(Limits limits, int length) {
        long most = members.stream()
                .mapToLong(member -> member.heapBytes(limits, length))
                .max()
                .orElseThrow();
        boolean readsTwice =
                members.stream().map(Contract::readsAsGiven).distinct().count() > 1;
        return most + (readsTwice ? limits.memoryBytes(length) : 0);
    }

    @Override
    public String toString() {
        return members.toString();
    }
}
