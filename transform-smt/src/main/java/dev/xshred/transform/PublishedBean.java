package dev.xshred.transform;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's metrics in JMX, since Connect offers plugins its own only from 4.1. */
public final class PublishedBean implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PublishedBean.class);

    /** The current owner of each name, so that a task that stops late does not unregister its successor's bean. */
    private static final Map<String, PublishedBean> REGISTERED = new HashMap<>();

    private final String name;

    /** @param task null for a bean that speaks for the whole connector */
    public PublishedBean(Object bean, String type, String connector, @Nullable String task) {
        name = "dev.xshred:type=" + type + ",connector="
                + (connector.matches("[\\w.-]+") ? connector : ObjectName.quote(connector))
                + (task == null ? "" : ",task=" + task);
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        synchronized (REGISTERED) {
            try {
                if (REGISTERED.put(name, this) != null) {
                    server.unregisterMBean(new ObjectName(name));
                }
                server.registerMBean(bean, new ObjectName(name));
            } catch (JMException e) {
                LOG.warn("Cannot publish the metrics {}", name, e);
            }
        }
    }

    @Override
    public void close() {
        synchronized (REGISTERED) {
            try {
                if (REGISTERED.remove(name, this)) {
                    ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(name));
                }
            } catch (JMException e) {
                LOG.warn("Cannot withdraw the metrics {}", name, e);
            }
        }
    }
}
