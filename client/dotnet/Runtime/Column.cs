#nullable enable
using System;

namespace Tickwire
{
    /// <summary>
    /// One component of all the entities that have or inherit it. It follows its mirror, and reading it
    /// allocates nothing unless it has grown. The order means nothing.
    /// </summary>
    public sealed unsafe class Column<T> : IDisposable where T : unmanaged, IComponent, IFlat
    {
        private readonly Mirror mirror;
        private IntPtr handle;
        private EntityId[] ids = new EntityId[16];
        private T[] rows = new T[16];
        private int count;
        private long readAt = -1;

        internal Column(Mirror mirror, string? name, bool smooth)
        {
            this.mirror = mirror;
            NativeMemory memory = mirror.Memory.Start();
            Native.Layout layout = Layout.Of<T>(memory);
            byte* component = memory.Text(default(T).ComponentName, name);
            IntPtr opened;
            Native.Check(Native.tw_column_open(mirror.Handle, component, &layout, smooth ? Native.Smooth : 0, &opened));
            handle = opened;
            mirror.Columns.Add(this);
        }

        public int Count => Refreshed().count;
        // Debian's Mono cannot index a ReadOnlySpan.
        /// <summary>These two are copies, in the same order. They last until the mirror is polled or sends.</summary>
        public Span<EntityId> Ids => Refreshed().ids.AsSpan(0, count);
        public Span<T> Rows => Refreshed().rows.AsSpan(0, count);

        public Enumerator GetEnumerator() => new Enumerator(Ids, Rows);

        public bool TryGet(EntityId entity, out T row)
        {
            T found = default;
            int status = Native.Check(Native.tw_column_get(Handle, entity.Value, &found));
            GC.KeepAlive(mirror);
            row = found;
            return status == Native.Ok;
        }

        /// <summary>Disposing of the mirror does this too.</summary>
        public void Dispose()
        {
            if (handle == IntPtr.Zero) return;
            Native.Check(Native.tw_column_close(handle));
            handle = IntPtr.Zero;
            readAt = -1;
            mirror.Columns.Remove(this);
        }

        private IntPtr Handle => handle != IntPtr.Zero ? handle : throw new ObjectDisposedException(GetType().Name);

        private Column<T> Refreshed()
        {
            while (readAt != mirror.Changes)
            {
                nint needed;
                int status;
                fixed (EntityId* idArray = ids)
                fixed (T* rowArray = rows)
                {
                    status = Native.tw_column_read(Handle, idArray, rowArray, ids.Length, &needed);
                }
                if (status == Native.TooSmall)
                {
                    ids = new EntityId[needed + needed / 4];
                    rows = new T[ids.Length];
                    continue;
                }
                Native.Check(status);
                (count, readAt) = ((int)needed, mirror.Changes);
            }
            return this;
        }

        public ref struct Enumerator
        {
            private readonly Span<EntityId> ids;
            private readonly Span<T> rows;
            private int position;

            internal Enumerator(Span<EntityId> ids, Span<T> rows)
            {
                this.ids = ids;
                this.rows = rows;
                position = -1;
            }

            public (EntityId Id, T Row) Current => (ids[position], rows[position]);
            public bool MoveNext() => ++position < ids.Length;
        }
    }
}
